// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"

static char *named(const char *what, uint64_t n, const unsigned *size)
{
    return text("%s (%u,%u,%u)", what, (unsigned)(n % size[0]),
                (unsigned)(n / size[0] % size[1]),
                (unsigned)(n / size[0] / size[1]));
}

char *thread_name(const struct launch *launch, unsigned thread)
{
    return named("thread", thread, launch->shape.block);
}

char *block_name(const struct launch *launch, uint64_t number)
{
    return named("block", number, launch->shape.grid);
}

char *who(AT_LANE)
{
    const struct launch *launch = w->launch;
    return text("%s: kernel %s: %s of %s", line_of(w, in, lane),
                launch->program->name,
                thread_name(launch, 32 * w->index + lane),
                block_name(launch, w->block->number));
}

void fault(AT_LANE, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_of(format, arguments);
    int first = (int)strcspn(message, "\n");
    stop(FAULTY, "%s: %.*s%s%s", who(w, in, lane), first, message,
         callers_of(w, in, lane), message + first);
}

void unsupported(AT_LANE, const char *what)
{
    stop(NOT_SIMULATED, "%s: kernel %s: %s is not simulated",
         line_of(w, in, lane), w->launch->program->name, what);
}
