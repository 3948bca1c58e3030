// Tangled from the chapter harness; edit that.
#include "harness/timing.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct running running;

int knob(const char *name)
{
    const struct trial *t = running.trial;
    for (int k = 0; t && k < KNOBS; k++) {
        const char *candidate = t->rung->knobs[k].name;
        if (candidate && strcmp(candidate, name) == 0)
            return t->knobs[k];
    }
    die(WRONG, "the running rung's row has no knob named %s", name);
}

void note_library(const char *format, ...)
{
    struct trial *t = running.trial;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(t->library, sizeof t->library, format, arguments);
    va_end(arguments);
}

bool running_without_output(void)
{
    return running.trial && running.trial->rung->no_output;
}

void claim_seconds(double seconds)
{
    running.claimed = seconds;
}

void skip_rung(const char *format, ...)
{
    char why[sizeof running.trial->skipped];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    if (!running.trial)
        die(BAD_INPUT, "%s", why);
    memcpy(running.trial->skipped, why, sizeof why);
    longjmp(running.way_out, 1);
}
