// Tangled from the chapter harness; edit that.
// Makes the function `job_layout` from the list named by JOB_LIST.
#include "harness/arrays.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define TYPE_OF(type) _Generic((type *)0,                                    \
    float *: OF_FLOAT, double *: OF_DOUBLE, int8_t *: OF_SIGNED,             \
    int16_t *: OF_SIGNED, int32_t *: OF_SIGNED, int64_t *: OF_SIGNED,        \
    uint8_t *: OF_UNSIGNED, uint16_t *: OF_UNSIGNED,                         \
    uint32_t *: OF_UNSIGNED, uint64_t *: OF_UNSIGNED, default: OF_BYTES)
#define ARRAY(as, T, x, ...) declare_array(job_arrays, (struct job_array){   \
    .use = as, .type = TYPE_OF(T), .each = sizeof(T), .name = #x, __VA_ARGS__});
#define SHAPE(...) .shape = {__VA_ARGS__},                                   \
    .axes = sizeof((double[]){__VA_ARGS__}) / sizeof(double)
#define HERE(x) .host = (void **)&job->x
#define THERE(x) .gpu = (void **)&job->gpu_##x

#define SIZE(T, x, value) const T x = job->x = (T)(value); (void)x;
#define INPUT(T, x, ...) \
    ARRAY(AS_INPUT, T, x, HERE(x), THERE(x), SHAPE(__VA_ARGS__))
#define OUTPUT(T, x, ...) \
    ARRAY(AS_OUTPUT, T, x, HERE(x), THERE(x), SHAPE(__VA_ARGS__))
#define REFERENCE(T, x, of) ARRAY(AS_REFERENCE, T, x, HERE(x), .output = #of)
#define ON_HOST(T, x, ...) ARRAY(AS_SPACE, T, x, HERE(x), SHAPE(__VA_ARGS__))
#define ON_GPU(T, x, ...) ARRAY(AS_SPACE, T, x, THERE(x), SHAPE(__VA_ARGS__))
#define SCRATCH(device, bytes) job_arrays->scratch[device] += (bytes);
#define REQUIRE(holds, ...) if (!(holds)) die(BAD_INPUT, __VA_ARGS__);
#define WORK(amount, unit) job_arrays->work = (struct work){amount, unit};
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

static size_t job_layout(const size_t *size, struct job *job,
                         struct job_arrays *job_arrays)
{
    (void)size, (void)job_arrays;
    if (job) {
#include JOB_LIST
    }
    return sizeof *job;
}
