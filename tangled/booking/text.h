// Tangled from the chapter booking; edit that.
// A case and its answer, as the course writes them.
#pragma once
#include "booking/job.h"
#include "harness/cases.h"

struct job *read_requests(struct reader *); // not yet ready
printer print_case, print_answer;
