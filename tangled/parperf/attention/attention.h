// Tangled from the chapter flash-attention; edit that.
// One call of attention, and the room that it needs.
#pragma once
#include "parperf/core/core.h"
#include "parperf/attention/pp_attention.h"

struct layout {
    size_t batch, head, row; // strides
    unsigned heads;          // in a sequence
    bool aligned;            // are the rows whole pieces of 16 bytes?
};

// The heads of all the sequences are numbered together.
ANYWHERE size_t offset_of(struct layout x, unsigned head, size_t row)
{
    unsigned sequence = head / x.heads;
    return sequence * x.batch + (head - sequence * x.heads) * x.head +
           row * x.row;
}

struct heads {
    pp_precision precision; // of all four arrays
    bool causal;
    unsigned count, m, n, dk, dv;
    double scale;          // turns a dot product into a power of two
    const void *q, *k, *v; // each head's matrix is stored by rows
    void *r;
    // what else a model may ask for
    struct layout of_q, of_k, of_v, of_r, of_mask;
    unsigned group;   // heads of queries for each of keys
    const void *mask; // or a bias, or NULL
    bool is_bias;
    const int32_t *lengths;
    void *log_sums; // for the backward pass
    size_t log_sums_pitch;
    bool long_log_sums;
};

// Query i sees the keys below this one.
ANYWHERE unsigned keys_seen(const struct heads *h, unsigned i)
{
    return h->causal && i < h->n ? i + 1 : h->n;
}

ANYWHERE size_t element_bytes(pp_precision precision)
{
    return precision == PP_FP16 ? 2 : precision == PP_FP32 ? 4 : 8;
}

static inline bool tensor_cores_take(const struct heads *h)
{
    return h->dk > 0 && h->dk <= 256 && h->dv <= 256;
}

static inline bool hopper_takes(const struct heads *h)
{
    bool wide = h->dk > 128 || h->dv > 128;
    return tensor_cores_take(h) && !(wide && h->precision == PP_FP32);
}

// The scores that a kernel with tiles of this size computes.
static inline double padded_pairs(const struct heads *h, size_t queries,
                                  size_t keys)
{
    double m = (double)(tiles_in(h->m, queries) * queries);
    double n = (double)(tiles_in(keys_seen(h, h->m - 1), keys) * keys);
    return h->count * (m * n - (h->causal ? n * (n - (double)keys) / 2 : 0));
}

// The multiply-adds of one product, with its padding. The tasks of TF32 fill
// the GPU unevenly under a causal mask.
static inline double work_in_tf32(const struct heads *h)
{
    size_t d = 32 * tiles_in(h->dk > h->dv ? h->dk : h->dv, 32);
    return padded_pairs(h, 64, 64) * (double)d * (h->causal ? 1.25 : 1);
}

static inline double work_in_halves(const struct heads *h)
{
    return padded_pairs(h, 128, 128) * (h->dk > 64 || h->dv > 64 ? 128 : 64);
}

static inline double bytes_moved(const struct heads *h) // in floats
{
    return 4.0 * h->count * (h->m + (double)h->n / h->group) * (h->dk + h->dv);
}

ANYWHERE unsigned padded(unsigned d)
{
    return (d + 7) / 8 * 8;
}

ANYWHERE unsigned partial_pitch(unsigned dv)
{
    return 2 + padded(dv);
}

static inline size_t most_splits(const struct heads *h)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no caller has a size of 0
    size_t fitting = 65536 / ((size_t)h->count * h->m);
    return smaller(smaller(fitting, tiles_in(h->n, 32)), 32);
}

enum { Q_COPY, K_COPY, V_COPY, PARTIAL, MAXIMA, FACTORS, REDO, AREAS };

static inline size_t bytes_in_area(const struct heads *h, int area)
{
    size_t each = element_bytes(h->precision), splits = most_splits(h);
    size_t queries = (size_t)h->count * h->m,
           keys = (size_t)(h->count / h->group) * h->n;
    size_t dk = padded(h->dk), dv = padded(h->dv), sum = each == 8 ? 8 : 4;
    size_t bytes[AREAS] = {
        queries * dk * each,
        keys * dk * each,
        keys * dv * each,
        splits > 1 ? splits * queries * partial_pitch(h->dv) * sum : 0,
        h->count * (dk + dv) * sizeof(float),
        queries * sizeof(float),
        queries * sizeof(bool)};
    bool needed = area < MAXIMA || h->precision == PP_FP32;
    return needed ? tiles_in(bytes[area], 256) * 256 : 0;
}

// Fills in a layout and the span of an array. False if they are not legal.
C_LINKAGE bool pp_lay_out(struct layout *, struct pp_span *, const void *x,
                          size_t each, pp_strides, const size_t shape[4],
                          bool written);
enum { R_SPAN, LOG_SUMS_SPAN, HEADS_SPANS = 7 };
C_LINKAGE bool pp_describe_sizes(struct heads *,
                                 const pp_attention_arguments *);
C_LINKAGE bool pp_describe_heads(struct heads *, struct pp_span *,
                                 const pp_attention_arguments *);
C_LINKAGE pp_status pp_attend_at_best(const pp_gpu *, struct heads);
