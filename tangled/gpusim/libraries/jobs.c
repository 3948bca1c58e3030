// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/libraries/jobs.h"
#include "gpusim/engine/arithmetic/narrow.h"

size_t bytes_of_type(cudaDataType type)
{
    switch (type) {
    case CUDA_R_8I: return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF: return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
    case CUDA_R_32U: return 4;
    case CUDA_R_64F: return 8;
    default: refuse(text("%s with data of type %d", caller(), type));
    }
}

static void convert(const struct dense *m, bool inward)
{
    size_t count = m->rows * m->columns;
    double *v = m->values;
    // clang-format off
#define AS(type, T, in, out)                                         \
    case CUDA_R_##type:                                              \
        for (size_t i = 0; inward && i < count; i++) {               \
            T x = ((T *)m->staged)[i]; v[i] = (in); }                \
        for (size_t i = 0; !inward && i < count; i++) {              \
            double x = v[i]; ((T *)m->staged)[i] = (T)(out); }       \
        break;
    switch (m->type) {
    AS(8I, int8_t, (int)x, fmin(fmax(rint(x), -128), 127))
    AS(16F, uint16_t, from_half(x), to_half((float)x))
    AS(16BF, uint16_t, as_float((uint32_t)x << 16), to_bfloat((float)x))
    AS(32F, float, x, x) AS(64F, double, x, x)
    AS(32I, int32_t, x, (int64_t)x) AS(32U, uint32_t, x, x)
    default: break;
    }
    // clang-format on
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `m`
#define EACH_OPERAND(m, job)                       \
    for (struct dense *m = (job)->operands;        \
         m < (job)->operands + MOST_OPERANDS; m++) \
        if (m->address)
// NOLINTEND(bugprone-macro-parentheses)

static void compute(void *argument)
{
    struct job *job = argument;
    EACH_OPERAND(m, job)
    {
        m->values = zeroed(m->rows * m->columns, sizeof *m->values);
        if (m->use & READ)
            convert(m, true);
    }
    job->compute(job);
    EACH_OPERAND(m, job)
    {
        if (m->use & WRITTEN)
            convert(m, false);
        free(m->values);
    }
}

static void discard(void *job)
{
    EACH_OPERAND(m, (struct job *)job)
    free(m->staged);
    free(job);
}

static CUresult stage(CUstream stream, const struct dense *m, bool inward)
{
    size_t each = bytes_of_type(m->type), width = m->rows * each;
    if (m->use & MAY_BE_HOST && inward)
        return memcpy(m->staged, m->address, width), CUDA_SUCCESS;
    return queue_rows(stream, m->address, !(m->use & MAY_BE_HOST),
                      m->leading * each, m->staged, width, m->columns, inward);
}

CUresult run_job(CUstream stream, const struct job *wanted)
{
    struct job *job = copy_of(wanted, sizeof *job);
    CUresult failed = CUDA_SUCCESS;
    CUstreamCaptureStatus capturing = 0;
    CUcontext context;
    bool waits = false;
    if (cuCtxGetCurrent(&context), !context)
        cuDevicePrimaryCtxRetain(&context, 0), cuCtxSetCurrent(context);
    EACH_OPERAND(m, job)
    {
        m->staged = zeroed(m->rows * m->columns, bytes_of_type(m->type));
        failed = failed || !(m->use & READ) ? failed : stage(stream, m, true);
    }
    failed = failed ? failed : cuLaunchHostFunc(stream, compute, job);
    EACH_OPERAND(m, job)
    {
        failed =
            failed || !(m->use & WRITTEN) ? failed : stage(stream, m, false);
        waits |= m->use == (WRITTEN | MAY_BE_HOST);
    }
    if (cuStreamIsCapturing(stream, &capturing) == CUDA_SUCCESS && !capturing)
        cuLaunchHostFunc(stream, discard, job);
    return failed || !waits ? failed : cuStreamSynchronize(stream);
}
