// Tangled from chapters/90-harness.nw; edit that file.
// Errors, memory, random numbers and the clock.
#pragma once
#include "basics/base.h"
#include "basics/random.h"
