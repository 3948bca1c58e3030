// Tangled from chapters/92-simulator.nw; edit that file.
// Threads that stop and start. The checked longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE
#include "simulator/machine.h"
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

uint3 threadIdx, blockIdx;
dim3 blockDim, gridDim;

namespace sim
{
Thread *running;
static jmp_buf scheduler;

static void fiber_main()
{
    running->first_frame = __builtin_frame_address(0);
    for (;;) {
        launched.body(launched.argument);
        running->watched = false;
        pause(FINISHED);
    }
}

static void start(Thread &t)
{
    static ucontext_t context;
    t.stack = map_memory(STACK_BYTES);
    if (mprotect(t.stack, getpagesize(), PROT_NONE) || getcontext(&context))
        die(WRONG, "the simulator cannot make a fiber");
    context.uc_stack = {t.stack, 0, STACK_BYTES};
    makecontext(&context, fiber_main, 0);
    setcontext(&context);
}

void resume(Thread &t)
{
    running = &t;
    threadIdx = t.index;
    if (_setjmp(scheduler) == 0) {
        if (!running->stack)
            start(*running);
        _longjmp(running->context, 1);
    }
    running = nullptr;
}

void locate(Place &place)
{
    place.clear();
    for (void **frame = (void **)__builtin_frame_address(0);
         frame != running->first_frame; frame = (void **)frame[0])
        place.push_back(frame[1]);
    std::reverse(place.begin(), place.end());
}

void pause(State state)
{
    running->state = state;
    if (state == AT_BARRIER || (counting && state != FINISHED))
        locate(running->place);
    if (_setjmp(running->context) == 0)
        _longjmp(scheduler, 1);
}

void start_watching()
{
    running->watched = true;
}

void give_way()
{
    if (running && running->watched)
        pause(READY);
}
} // namespace sim
