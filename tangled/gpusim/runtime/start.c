// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"
#include <pthread.h>

bool in_kernel, a_kernel_has_run;

// The marker, the folder of the build, and the options; each ends in a zero.
static volatile char built_with[BUILT_WITH_BYTES] = BUILT_WITH;

static void take_options(char *list, size_t length)
{
    const char **words = NULL;
    size_t count = 0;
    for (char *word = list; word < list + length; word += strlen(word) + 1)
        if (*word)
            APPEND(words, count) = word;
    APPEND(words, count) = NULL;
    for (int i = 0, taken; words[i]; i += taken)
        if (!(taken = take_option(words + i)))
            stop(BAD_USAGE, "gpusim: GPUSIM holds '%s', which is not an option",
                 words[i]);
    free(words);
}

__attribute__((constructor(101))) EXPORTED void gpusim_start(void)
{
    static char copy[BUILT_WITH_BYTES];
    for (size_t i = 0; i < sizeof copy; i++)
        copy[i] = built_with[i];
    settings.root = copy + strlen(copy) + 1;
    char *options = strchr(settings.root, '\0');
    take_options(options, copy + sizeof copy - options);
    options = text("%s", getenv("GPUSIM") ? getenv("GPUSIM") : "");
    size_t length = strlen(options);
    for (char *rest = options; strsep(&rest, " \t\n");)
        continue;
    take_options(options, length);
    prepare_profile();
    catch_signals();
    watch_for_ignored_errors();
}

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int depth;

void lock_runtime(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_runtime(void)
{
    pthread_mutex_unlock(&lock);
}

int begin_call(void)
{
    lock_runtime();
    if (depth++ == 0)
        hide_pages(false);
    return 0;
}

void end_call(UNUSED const int *call)
{
    if (--depth == 0)
        hide_pages(true), allow_steps();
    unlock_runtime();
}

struct trace *kept_trace(void)
{
    struct trace *trace = zeroed(1, sizeof *trace);
    take_trace(trace);
    return trace;
}
