// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/libraries/jobs.h"

// The numbers of cublasLt.h: for a matrix, and for a product.
enum { TYPE, ORDER, ROWS, COLUMNS, LEADING, BATCHES, BATCH_STRIDE };
enum {
    SCALE_TYPE = 1,
    POINTER_MODE,
    TRANS_A,
    TRANS_B,
    TRANS_C,
    EPILOGUE = 7,
    BIAS_POINTER,
    BIAS_STRIDE = 10,
    AUX_POINTER,
    AUX_LEADING,
    AUX_STRIDE,
    A_SCALE = 17,
    AMAX = 21,
    BIAS_TYPE = 26,
    ATTRIBUTES = 64
};
enum { WITH_BIAS = 4, WITH_AUX = 128 };

struct described {
    int64_t of[ATTRIBUTES];
};

static int describe(struct described **made, struct described d)
{
    return *made = copy_of(&d, sizeof d), 0;
}

static int set(struct described *d, unsigned which, const void *value,
               size_t bytes)
{
    if (!d || which >= ATTRIBUTES || !value || bytes > 8)
        return BLAS_INVALID;
    d->of[which] = 0;
    return memcpy(&d->of[which], value, bytes), 0;
}

// clang-format off
#define OBJECT(name, parameters, ...)                                        \
    EXPORTED int cublasLt##name##Create parameters                           \
    { return describe(made, (struct described){{__VA_ARGS__}}); }            \
    EXPORTED int cublasLt##name##Destroy(void *d) { return free(d), 0; }     \
    EXPORTED int cublasLt##name##SetAttribute(void *d, unsigned which,       \
        const void *value, size_t bytes) { return set(d, which, value, bytes); }
#define MADE struct described **made
OBJECT(MatrixLayout,
       (MADE, int type, int64_t rows, int64_t columns, int64_t ld),
       type, 0, rows, columns, ld, 1)
OBJECT(MatmulDesc, (MADE, int compute, int scale), compute, scale,
       [BIAS_TYPE] = -1)
OBJECT(MatmulPreference, (MADE), 0)
// clang-format on

#define LAYOUT const struct described *
struct heuristic {
    uint64_t algorithm[8], workspace;
    int32_t state, rest[5];
};

EXPORTED int cublasLtMatmulAlgoGetHeuristic(
    UNUSED void *h, UNUSED LAYOUT product, UNUSED LAYOUT a, UNUSED LAYOUT b,
    UNUSED LAYOUT c, UNUSED LAYOUT d, UNUSED LAYOUT preference, int wanted,
    struct heuristic *found, int *count)
{
    if (wanted < 1)
        return BLAS_INVALID;
    return *found = (struct heuristic){0}, *count = 1, 0;
}

// A matrix that is stored by rows is its transpose, stored by columns.
static struct dense matrix(const void *first, LAYOUT m, int use, int64_t batch)
{
    const int64_t *of = m->of;
    if (of[ORDER] > 1)
        refuse("a tiled layout of cuBLASLt");
    int64_t skipped =
        batch * of[BATCH_STRIDE] * (int64_t)bytes_of_type(of[TYPE]);
    return (struct dense){first ? (const char *)first + skipped : NULL,
                          of[TYPE],
                          use,
                          of[of[ORDER] ? COLUMNS : ROWS],
                          of[of[ORDER] ? ROWS : COLUMNS],
                          of[LEADING]};
}

static void add_epilogue(struct job *job, const int64_t *p, LAYOUT d,
                         int64_t batch)
{
    int64_t how = p[EPILOGUE],
            type = (int32_t)p[BIAS_TYPE] < 0 ? d->of[TYPE] : p[BIAS_TYPE];
    bool scaled = p[POINTER_MODE] > 1 || p[TRANS_C];
    for (int i = A_SCALE; i <= AMAX; i++)
        scaled |= p[i] != 0;
    if (scaled ||
        how & ~(1 | RELU | WITH_BIAS | GELU | (how & GELU ? WITH_AUX : 0)))
        refuse(text("cublasLtMatmul with scales, or with the epilogue %d",
                    (int)how));
    job->choices[ACTIVATION] = how & (RELU | GELU);
    struct described bias = {{type, 0, d->of[ROWS],
                              1, [BATCH_STRIDE] = p[BIAS_STRIDE]}},
                     aux = *d;
    aux.of[LEADING] = p[AUX_LEADING], aux.of[BATCH_STRIDE] = p[AUX_STRIDE];
    if (how & WITH_BIAS)
        job->operands[BIAS] =
            matrix(as_pointer(p[BIAS_POINTER]), &bias, READ, batch);
    if (how & WITH_AUX)
        job->operands[BEFORE_GELU] =
            matrix(as_pointer(p[AUX_POINTER]), &aux, WRITTEN, batch);
}

EXPORTED int cublasLtMatmul(UNUSED void *h, LAYOUT product, const void *alpha,
                            const void *A, LAYOUT a, const void *B, LAYOUT b,
                            const void *beta, const void *C, LAYOUT c, void *D,
                            LAYOUT d, UNUSED const void *algorithm,
                            UNUSED void *workspace, UNUSED size_t bytes,
                            CUstream stream)
{
    CALL;
    const int64_t *p = product->of;
    bool turns_a = p[TRANS_A], turns_b = p[TRANS_B];
    if (a->of[ROWS + turns_a] != d->of[ROWS] ||
        b->of[COLUMNS - turns_b] != d->of[COLUMNS] ||
        a->of[COLUMNS - turns_a] != b->of[ROWS + turns_b] ||
        memcmp(c->of + ORDER, d->of + ORDER, 3 * sizeof *c->of) != 0)
        return misuse(CUDA_ERROR_INVALID_VALUE, NULL,
                      "the shapes that cublasLtMatmul is given do not agree"),
               BLAS_INVALID;
    int use = READ | (p[POINTER_MODE] ? 0 : MAY_BE_HOST);
    for (int64_t i = 0; i < d->of[BATCHES]; i++) {
        struct job job = {.operands = {{alpha, p[SCALE_TYPE], use, 1, 1},
                                       {beta, p[SCALE_TYPE], use, 1, 1},
                                       matrix(A, a, READ, i),
                                       matrix(B, b, READ, i),
                                       matrix(C, c, READ, i),
                                       matrix(D, d, WRITTEN, i)},
                          .choices = {turns_a ^ a->of[ORDER],
                                      turns_b ^ b->of[ORDER], d->of[ORDER]}};
        add_epilogue(&job, p, d, i);
        if (run_product(stream, &job))
            return BLAS_FAILED;
    }
    return 0;
}
