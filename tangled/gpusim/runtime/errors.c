// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"
#include <stdio.h>

static _Thread_local cudaError_t last;
static cudaError_t sticky, grievance_error;
static char *grievance, *too_many_registers;

cudaError_t fail(cudaError_t error)
{
    return error ? last = error : error;
}

static void complain(cudaError_t error, char *why)
{
    if (one_line && error == cudaErrorLaunchOutOfResources) {
        too_many_registers = text("%.*s", (int)strcspn(why, "\n"), why);
        return;
    }
    if (one_line)
        stop(FAULTY, "%s", why);
    if (!grievance)
        grievance = why, grievance_error = error;
}

cudaError_t misuse(cudaError_t error, const struct trace *trace,
                   const char *format, ...)
{
    struct trace here;
    va_list arguments;
    if (grievance || settings.off[trace ? LAUNCHES : ADDRESSES])
        return fail(error);
    take_trace(&here);
    va_start(arguments, format);
    complain(error, text("%s: %s", trace_name(trace ? trace : &here),
                         text_of(format, arguments)));
    va_end(arguments);
    return fail(error);
}

void abort_device(cudaError_t error, char *why)
{
    sticky = error;
    complain(error, why);
}

cudaError_t device_error(void)
{
    return fail(sticky);
}

cudaError_t cudaDeviceReset(void)
{
    CALL;
    wait_for(NULL);
    return sticky = last = cudaSuccess;
}

static cudaError_t seen(cudaError_t error)
{
    lock_runtime();
    if (grievance && error == grievance_error) {
        say("gpusim: note: the program was told of this error:\n%s", grievance);
        grievance = NULL;
    }
    unlock_runtime();
    return error;
}

cudaError_t cudaPeekAtLastError(void)
{
    return seen(last);
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = seen(last);
    last = error == sticky ? sticky : cudaSuccess;
    return error;
}

static char *ignored(void)
{
    char *why = grievance;
    grievance = NULL;
    return text(
        "%s\nCUDA returns %s here, and the program never looks: test every "
        "call, and cudaGetLastError() after every launch",
        why, cudaGetErrorName(grievance_error));
}

static void before_a_fault(void)
{
    flush_printf();
    fflush(stdout);
    if (grievance)
        say("%s", ignored());
}

static void at_the_end(void)
{
    if (printf_is_waiting())
        say("gpusim: warning: the program ends without waiting for a kernel "
            "that "
            "prints\non a GPU that output is lost: call "
            "cudaDeviceSynchronize()");
    flush_printf();
    if (grievance)
        fflush(NULL), stop(FAULTY, "%s", ignored());
}

void watch_for_ignored_errors(void)
{
    before_stopping = before_a_fault;
    atexit(at_the_end);
}

// clang-format off
#define NAMED(name, words) {cudaError##name, "cudaError" #name, words}
static const struct named {
    cudaError_t error;
    const char *name, *words;
} names[] = {
    {cudaSuccess, "cudaSuccess", "no error"},
    NAMED(InvalidValue, "invalid argument"),
    NAMED(MemoryAllocation, "out of memory"),
    NAMED(InvalidConfiguration, "invalid configuration argument"),
    NAMED(InvalidPitchValue, "invalid pitch argument"),
    NAMED(InvalidSymbol, "invalid device symbol"),
    NAMED(InvalidMemcpyDirection, "invalid copy direction for memcpy"),
    NAMED(InvalidDeviceFunction, "invalid device function"),
    NAMED(InvalidDevice, "invalid device ordinal"),
    NAMED(NoKernelImageForDevice,
          "no kernel image is available for execution on the device"),
    NAMED(InvalidResourceHandle, "invalid resource handle"),
    NAMED(NotReady, "device not ready"),
    NAMED(IllegalAddress, "an illegal memory access was encountered"),
    NAMED(LaunchOutOfResources, "too many resources requested for launch"),
    NAMED(Assert, "device-side assert triggered"),
    NAMED(HostMemoryAlreadyRegistered,
          "part or all of the requested memory range is already mapped"),
    NAMED(HostMemoryNotRegistered,
          "pointer does not correspond to a registered memory region"),
    NAMED(LaunchFailure, "unspecified launch failure"),
    NAMED(CooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    NAMED(NotSupported, "operation not supported"),
    NAMED(Unknown, "unknown error")};
// clang-format on

static const struct named *named(cudaError_t error)
{
    const struct named *n = names;
    while (n->error != error && n->error != cudaErrorUnknown)
        n++;
    seen(error);
    return n;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return named(error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    bool known = error == cudaErrorLaunchOutOfResources && too_many_registers;
    return known ? too_many_registers : named(error)->words;
}
