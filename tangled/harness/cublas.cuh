// Tangled from chapters/90-harness.nw; edit that file.
// NVIDIA's library of matrix operations, as a peer.
#pragma once
#include "harness/launch.cuh"
#include <cublas_v2.h>

cublasHandle_t cublas(); // also records the library's version and mode
void check_cublas(cublasStatus_t status);
