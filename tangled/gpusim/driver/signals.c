// Tangled from the chapter sim-driver; edit that.
#include "gpusim/checks/host.h"
#include "gpusim/driver/driver.h"
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

static _Noreturn void crash(int signal, uint64_t address,
                            const struct trace *trace)
{
    const struct buffer *b =
        signal == SIGSEGV ? buffer_near(driver.device, address) : NULL;
    if (driver.device->in_kernel)
        stop(NOT_SIMULATED,
             "gpusim: the simulator itself crashed (%s) while it ran a "
             "kernel\nunless the host's code has overwritten its memory, this "
             "is a bug in "
             "gpusim",
             strsignal(signal));
    const char *line = trace_name(trace);
    if (b && !host_can_reach(b))
        stop(FAULTY,
             "%s: the host uses a device pointer, at offset %jd of %s%s\nonly "
             "kernels "
             "may follow it: copy the data with cudaMemcpy, or use "
             "cudaMallocManaged; "
             "release it with cudaFree, not free",
             line, (intmax_t)(address - b->base), name_of(b), history_of(b));
    if (b && b->gone)
        stop(
            FAULTY, "%s: the host uses %s that has been freed%s\n%s", line,
            name_of(b), history_of(b),
            b->reset
                ? "cudaDeviceReset frees everything: take the results before it"
                : "free a buffer only after its last use");
    if (b)
        stop(FAULTY,
             "%s: the host's access at offset %jd is outside %s, of %zu "
             "bytes%s\n"
             "test the index against the length; release it with cudaFree or "
             "cudaFreeHost",
             line, (intmax_t)(address - b->base), name_of(b), b->bytes,
             history_of(b));
    stop(FAULTY, "%s: the host's code crashed: %s%s", line, strsignal(signal),
         signal != SIGSEGV   ? ""
         : address < 1 << 16 ? "\nit followed a null pointer"
                             : "\nlook for a bad index or pointer, or an array "
                               "too large for the stack");
}

static _Atomic int steps_left;
static _Thread_local uint64_t open_pages[8];
static _Thread_local size_t open_count;

void allow_steps(void)
{
    steps_left = 4096;
}

#ifdef __x86_64__
enum { TRAP_FLAG = 0x100 };
#define REGISTER(context, name) ((context)->uc_mcontext.gregs[REG_##name])
#define PLACE(context) REGISTER(context, RIP)
#define STORES(context) (REGISTER(context, ERR) & 2)
#define STEP(context, on)     \
    (REGISTER(context, EFL) = \
         (REGISTER(context, EFL) & ~TRAP_FLAG) | ((on) ? TRAP_FLAG : 0))
#else
#define PLACE(context) 0
#define STORES(context) false
#define STEP(context, on) (void)(context)
#endif

static void handle(int signal, siginfo_t *info, void *interrupted)
{
    ucontext_t *context = interrupted;
    uint64_t address = (uintptr_t)info->si_addr;
    struct trace trace;
    if (signal == SIGTRAP && open_count) {
        lock_driver();
        while (open_count)
            hide_page(driver.host, open_pages[--open_count]);
        unlock_driver();
        STEP(context, false);
        return;
    }
    take_trace(&trace);
    for (int i = 0; i < trace.depth; i++) // it is no return address
        if ((uintptr_t)trace.calls[i] == (uintptr_t)PLACE(context))
            trace.calls[i] = (char *)trace.calls[i] + 1;
    if (signal != SIGSEGV || !buffer_near(driver.device, address))
        crash(signal, address, &trace);
    lock_driver();
    if (!admit_host(driver.host, address, STORES(context), &trace))
        crash(signal, address, &trace);
    unlock_driver();
    if (steps_left > 0 && open_count < COUNT_OF(open_pages)) {
        steps_left--;
        open_pages[open_count++] = address;
        STEP(context, true);
    }
}

void catch_signals(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS,  SIGFPE,
                                  SIGILL,  SIGABRT, SIGTRAP};
    struct trace unused;
    take_trace(
        &unused); // the first one loads a library, which a handler must not
    sigaltstack(&(stack_t){.ss_sp = reserve(1 << 20), .ss_size = 1 << 20},
                NULL);
    struct sigaction action = {.sa_sigaction = handle,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}
