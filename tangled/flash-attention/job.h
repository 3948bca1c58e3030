// Tangled from the chapter flash-attention; edit that.
// Attention for many heads, in any of three precisions.
#pragma once
#include "harness/library.h"
#include "parperf/attention/attention.h"

struct due {            // what is known of one result
    double value, rest; // their sum is the reference
    double bound, likely;
};

#define JOB_LIST "flash-attention/job.def"
struct job {
#include "harness/members.h"
};

C_LINKAGE pp_attention_arguments arguments_of(const struct job *, enum device);
C_LINKAGE struct heads heads_of(const struct job *, enum device);
C_LINKAGE bool pass_is(const char *name);
C_LINKAGE double widen_half(uint16_t bits);
C_LINKAGE uint16_t narrow_to_half(double x);

#ifndef __cplusplus
extern const char *precision_name, *mask_name, *pass_name;
extern const char *kind_of_input, *key_count, *input_file;
pp_precision chosen_precision(void);
bool inputs_are(const char *kind);
size_t keys_for(size_t length);
size_t biases_for(size_t count);
size_t rows_to_know(double rows, double each);
size_t planes_to_know(size_t count, size_t biases, size_t m, size_t n,
                      size_t d);
size_t plane_size(size_t count, size_t biases, size_t m, size_t n, size_t d);
double number_at(const struct job *, const char *array, size_t e);
void generate(struct job *, uint64_t seed);
void reference(struct job *);
void find_gradients(struct job *);
void check_gradients(const struct job *, struct verdict *);
struct verdict check(struct job *, const struct rung *);
#endif
