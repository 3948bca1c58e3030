// Tangled from chapters/13-matmul.nw; edit that file.
// Which part of a GPU rung's trip is timed.
#pragma once
#include "harness/base.h"

C_LINKAGE bool kernel_only(void);
