// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include <stdio.h>

static int grievance_error;
static char *grievance, *too_many_registers;

static void complain(int error, char *why)
{
    bool embedded = driver.device->settings.embedded;
    if (embedded && error == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
        too_many_registers = text("%.*s", (int)strcspn(why, "\n"), why);
    else if (embedded)
        stop(FAULTY, "%s", why);
    else if (!grievance)
        grievance = why, grievance_error = error;
}

CUresult misuse(int error, const struct trace *launch, const char *format, ...)
{
    struct trace here;
    va_list arguments;
    if (grievance || driver.device->settings.off[launch ? LAUNCHES : ADDRESSES])
        return error;
    take_trace(&here);
    va_start(arguments, format);
    complain(error, text("%s: %s", trace_name(launch ? launch : &here),
                         text_of(format, arguments)));
    va_end(arguments);
    return error;
}

void withdraw_grievance(int error)
{
    grievance = error == grievance_error ? NULL : grievance;
}

CUresult hold_finding(struct finding *found)
{
    if (!driver.recovers)
        conclude(found);
    driver.held = driver.held ? driver.held : found;
    flush_printf(driver.device), recover(driver.device);
    return found->status == FAULTY ? CUDA_ERROR_LAUNCH_FAILED
                                   : CUDA_ERROR_NOT_SUPPORTED;
}

static void mend(struct gpu *g)
{
    driver.device->finding =
        copy_of(&(struct finding){FAULTY, g->failure}, sizeof(struct finding));
    g->failure = NULL, g->asserted = false;
}

CUresult report_findings(void)
{
    static const char *reported[MOST_GPUS];
    struct device *d = driver.device;
    for (int i = 0; driver.recovers && !d->finding && i < d->settings.gpus; i++)
        if (d->gpus[i].failure)
            mend(&d->gpus[i]);
    if (d->finding)
        return hold_finding(d->finding);
    while (d->halt)
        let_others_call();
    for (int i = 0; i < d->settings.gpus; i++) {
        const struct gpu *g = &d->gpus[i];
        if (g->failure && g->failure != reported[i])
            complain(g->asserted ? CUDA_ERROR_ASSERT : CUDA_ERROR_LAUNCH_FAILED,
                     g->failure);
        reported[i] = g->failure;
    }
    return CUDA_SUCCESS;
}

int error_seen(int error)
{
    lock_driver();
    if (grievance && error == grievance_error) {
        say("gpusim: note: the program was told of this error:\n%s", grievance);
        grievance = NULL;
    }
    unlock_driver();
    return error;
}

static char *ignored(void)
{
    char *why = grievance;
    grievance = NULL;
    return text("%s\nCUDA returns %s here, and the program never looks: test "
                "every call, and "
                "cudaGetLastError() after every launch",
                why, runtime_error_name(grievance_error));
}

static void before_a_fault(void)
{
    flush_printf(driver.device);
    fflush(stdout);
    if (grievance)
        say("%s", ignored());
}

static void at_the_end(void)
{
    lock_driver();
    if (driver.device->printed_bytes)
        say("gpusim: warning: the program ends without waiting for a kernel "
            "that prints\non a "
            "GPU that output is lost: call cudaDeviceSynchronize()");
    flush_printf(driver.device);
    if (driver.device->queue)
        say("gpusim: warning: the program ends while %s, is still waiting",
            work_name(driver.device->queue));
    if (grievance)
        fflush(NULL), stop(FAULTY, "%s", ignored());
    unlock_driver();
}

void watch_for_ignored_errors(void)
{
    style.before_concluding = before_a_fault;
    atexit(at_the_end);
}

const char *error_words(int error)
{
    // clang-format off
    static const struct {
        int error;
        const char *words;
    } known[] = {
        {0, "no error"}, {1, "invalid argument"}, {2, "out of memory"},
        {9, "invalid configuration argument"}, {12, "invalid pitch argument"},
        {13, "invalid device symbol"}, {20, "invalid channel descriptor"},
        {21, "invalid copy direction for memcpy"},
        {98, "invalid device function"},
        {100, "no CUDA-capable device is detected"},
        {101, "invalid device ordinal"}, {201, "invalid device context"},
        {209, "no kernel image is available for execution on the device"},
        {217, "peer access is not supported between these two devices"},
        {400, "invalid resource handle"}, {500, "named symbol not found"},
        {600, "device not ready"},
        {700, "an illegal memory access was encountered"},
        {701, "too many resources requested for launch"},
        {704, "peer access is already enabled"},
        {705, "peer access has not been enabled"},
        {710, "device-side assert triggered"},
        {712, "part or all of the requested memory range is already mapped"},
        {713, "pointer does not correspond to a registered memory region"},
        {719, "unspecified launch failure"},
        {720, "too many blocks in cooperative launch"},
        {801, "operation not supported"},
        {900, "operation not permitted when stream is capturing"},
        {901, "operation failed due to a previous error during capture"},
        {904, "capturing stream has unjoined work"},
        {912, "a kernel launch error has occurred due to cluster "
              "misconfiguration"},
        {999, "unknown error"}};
    // clang-format on
    if (error_seen(error) == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES &&
        too_many_registers)
        return too_many_registers;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].error == error)
            return known[i].words;
    return runtime_error_name(error) ? runtime_error_name(error)
                                     : "unrecognized error code";
}

static const char *name_beginning(int error, const char *start)
{
    static const struct {
        const char *name;
        int error;
    } names[] = {
#include <error-names.h>
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].error == error && begins(names[i].name, start))
            return names[i].name;
    return NULL;
}

const char *runtime_error_name(int error)
{
    return name_beginning(error, "cuda");
}

DRIVER(cuGetErrorName, CUresult error, const char **name)
{
    REQUIRE(*name = name_beginning(error_seen(error), "CUDA"));
    return CUDA_SUCCESS;
}

DRIVER(cuGetErrorString, CUresult error, const char **words)
{
    *words = error_words(error);
    return CUDA_SUCCESS;
}
