// Tangled from the chapter harness; edit that.
// Making, checking and ending the jobs of the running problem.
#pragma once
#include "harness/harness.h"

// Allocates the host's arrays of a declared job. The inputs are not set.
C_LINKAGE struct job *open_job(const size_t *size);
// Once they are: works out the reference, and gives the GPU its arrays.
C_LINKAGE struct job *ready_job(struct job *);
// Opens a job, generates its inputs and readies it.
C_LINKAGE struct job *generate_job(const size_t *size, uint64_t seed);
C_LINKAGE void close_job(struct job *);
// For a check that adds to it: compares each output with its REFERENCE.
C_LINKAGE struct verdict compare_with_reference(const struct job *);
// For a rung that `uploads` or `downloads`.
C_LINKAGE void upload_inputs(struct job *);
C_LINKAGE void download_outputs(struct job *);
