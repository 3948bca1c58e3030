// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/runtime/runtime.h"
#pragma GCC visibility push(default)
#include "gpusim/runtime/gpusim.h"
#pragma GCC visibility pop
#include <errno.h>
#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

struct occupancy occupancy_of(struct kernel *k, const struct launch *l)
{
    const struct card *c = &settings.card;
    int threads = (int)l->threads, whole = ROUND_UP(threads, 32);
    int blocks = blocks_at_once(k, threads, l->dynamic_shared);
    size_t shared = k->program->static_shared + l->dynamic_shared;
    size_t each = ROUND_UP(shared + c->reserved_shared, 128);
    const char *limit = (blocks + 1) * whole > c->threads ? "threads"
                        : blocks == c->blocks             ? "blocks"
                        : (blocks + 1) * each > 1024UL * c->shared_kib
                            ? "shared memory"
                            : "registers";
    return (struct occupancy){registers_of(k), threads,   blocks,
                              shared,          l->blocks, limit};
}

static bool results_are_void;

void sample_blocks(struct launch *l)
{
    if (!settings.sample || l->blocks <= settings.sample || l->workspace ||
        l->program->spins)
        return;
    l->stratum = (l->blocks - 1) / settings.sample + 1;
    l->blocks /= l->stratum;
    if (!results_are_void)
        say("gpusim: kernel %s runs only a sample of its blocks, so the "
            "program's results are void",
            l->program->name);
    results_are_void = settings.off[ADDRESSES] = settings.off[ALIGNMENT] = true;
}

struct kernel *take_first_counted(void)
{
    struct kernel *first = NULL;
    for (struct kernel *k = kernels; k; k = k->next)
        if (k->first_counted &&
            (!first || k->first_counted < first->first_counted))
            first = k;
    if (first)
        first->first_counted = 0;
    return first;
}

const char *gpusim_profile(void)
{
    settings.counting = settings.profiling = true;
    return profile_columns;
}

char *gpusim_take_profiles(bool print)
{
    char *rows = NULL;
    size_t bytes = 0;
    FILE *to = open_memstream(&rows, &bytes);
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL),
             users = uselocale(plain);
    fflush(stdout);
    for (struct kernel *k; to && (k = take_first_counted());) {
        if (print && k->profile.launches > 0)
            print_profile(&k->profile);
        if (k->profile.launches > 0)
            write_profile(to, &k->profile);
        clear_profile(&k->profile);
    }
    uselocale(users), freelocale(plain);
    if (!to || fclose(to) != 0)
        stop(NOT_SIMULATED, "gpusim: no memory is left for the profile");
    return rows;
}

static char *target, *partial;

static void save(const char *rows)
{
    FILE *file = fopen(partial ? partial : target, "w");
    bool saved = file && fprintf(file, "%s\n%s", profile_columns, rows) > 0;
    if (!file || fclose(file) != 0 || !saved ||
        (partial && rename(partial, target) != 0)) {
        const char *why = strerror(errno);
        if (partial)
            unlink(partial);
        stop(BAD_USAGE, "gpusim: cannot write %s: %s", settings.csv, why);
    }
}

static void report(void)
{
    char *rows = gpusim_take_profiles(true);
    if (!a_kernel_has_run)
        say("gpusim: no kernel ran, so there is nothing to profile");
    if (target)
        save(rows);
    free(rows);
}

void prepare_profile(void)
{
    if (settings.profiling)
        atexit(report);
    if (!settings.csv)
        return;
    struct stat old;
    bool exists = stat(settings.csv, &old) == 0;
    refuse_other_file_as_csv();
    char *here = getcwd(NULL, 0), *real = realpath(settings.csv, NULL);
    target = real                   ? real
             : *settings.csv == '/' ? text("%s", settings.csv)
                                    : text("%s/%s", here, settings.csv);
    free(here);
    if (!exists || S_ISREG(old.st_mode))
        partial = text("%s.%d.partial", target, getpid());
    FILE *trial = partial ? fopen(partial, "w") : NULL;
    if (exists && (S_ISDIR(old.st_mode) || !(old.st_mode & 0222)))
        errno = S_ISDIR(old.st_mode) ? EISDIR : EACCES;
    else if (trial || !partial)
        errno = 0;
    int why = errno;
    if (trial)
        fclose(trial), unlink(partial);
    if (why)
        stop(BAD_USAGE, "gpusim: cannot write %s: %s", settings.csv,
             strerror(why));
}
