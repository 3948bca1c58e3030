// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include "gpusim/profile/profile.h"
#include <errno.h>
#include <locale.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

char *take_profiles(bool print)
{
    char *rows = NULL;
    size_t bytes = 0;
    FILE *to = open_memstream(&rows, &bytes);
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL),
             users = uselocale(plain);
    fflush(stdout);
    for (struct profile *p;
         to && driver.profiler && (p = take_profile(driver.profiler));
         clear_profile(p)) {
        if (print)
            print_profile(p);
        write_profile(to, p);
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
        stop(BAD_USAGE, "gpusim: cannot write %s: %s",
             driver.device->settings.csv, why);
    }
}

static void report(void)
{
    lock_driver();
    char *rows = take_profiles(true);
    if (!driver.device->a_kernel_has_run)
        say("gpusim: no kernel ran, so there is nothing to profile");
    if (target)
        save(rows);
    free(rows);
    unlock_driver();
}

static void choose_file(const char *csv)
{
    struct stat old;
    bool exists = stat(csv, &old) == 0;
    refuse_other_file_as_csv(&driver.device->settings);
    char *here = getcwd(NULL, 0), *real = realpath(csv, NULL);
    target = real          ? real
             : *csv == '/' ? text("%s", csv)
                           : text("%s/%s", here, csv);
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
        stop(BAD_USAGE, "gpusim: cannot write %s: %s", csv, strerror(why));
}

static sem_t interrupted;

static void interrupt(UNUSED int signal)
{
    driver.device->halt = true;
    sem_post(&interrupted);
}

static void *await_interruption(UNUSED void *nothing)
{
    while (sem_wait(&interrupted) != 0)
        continue;
    lock_driver();
    say("gpusim: interrupted; this is the profile so far");
    report();
    kill(getpid(), SIGINT);
    return NULL;
}

void prepare_profile(void)
{
    const struct settings *s = &driver.device->settings;
    struct sigaction old, action = {.sa_handler = interrupt,
                                    .sa_flags = SA_RESETHAND | SA_RESTART};
    pthread_t thread;
    if (!s->profiling)
        return;
    if (s->csv)
        choose_file(s->csv);
    driver.counter = add_counter(driver.device),
    driver.profiler = add_profiler(driver.device);
    atexit(report);
    sem_init(&interrupted, 0, 0), sigaction(SIGINT, NULL, &old);
    if (old.sa_handler != SIG_IGN &&
        pthread_create(&thread, NULL, await_interruption, NULL) == 0)
        sigaction(SIGINT, &action, NULL), driver.own_threads++;
}
