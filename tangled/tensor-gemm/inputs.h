// Tangled from the chapter tensor-gemm; edit that.
// Inputs that try a product's accuracy, and the check of its answers.
#pragma once
#include "matmul/product.h"
#include "parperf/gemm/any/choice.h"

#define KINDS_OF_INPUT                                                    \
    "signed,positive,wide,cancelling,huge,tiny,sparse,too-wide,infinite," \
    "softmax,lognormal,gaussian,graded,triangular,identity,nan,all-nan"
extern const char *kind_of_input, *file_of_a, *file_of_b;
extern const unsigned *flag_of_hand_over; // on the GPU; NULL if there is none
extern struct plan last_plan;             // its kernel is 0 if there is none

C_LINKAGE void generate_inputs(struct job *, uint64_t seed);
C_LINKAGE void poison_answer(struct job *, const struct rung *);
C_LINKAGE struct verdict check_answer(struct job *, const struct rung *);
