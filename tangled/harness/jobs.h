// Tangled from chapters/90-harness.nw; edit that file.
// Making, checking and ending the jobs of the running problem.
#pragma once
#include "harness/harness.h"

// Allocates the host's arrays of a declared job. The inputs are not set.
C_LINKAGE struct job *open_job(const size_t *size) LINKED_AS(open_job);
// Once they are: works out the reference, and gives the GPU its arrays.
C_LINKAGE struct job *ready_job(struct job *) LINKED_AS(ready_job);
// Opens a job, generates its inputs and readies it.
C_LINKAGE struct job *generate_job(const size_t *size, uint64_t seed)
    LINKED_AS(generate_job);
C_LINKAGE void close_job(struct job *) LINKED_AS(close_job);
// For a check that adds to it: compares each output with its REFERENCE.
C_LINKAGE struct verdict compare_with_reference(const struct job *)
    LINKED_AS(compare_with_reference);
// For a rung that `uploads` or `downloads`.
C_LINKAGE void upload_inputs(struct job *) LINKED_AS(upload_inputs);
C_LINKAGE void download_outputs(struct job *) LINKED_AS(download_outputs);
