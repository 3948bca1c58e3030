// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include "gpusim/profile/profile.h"
#include <locale.h>
#include <semaphore.h>
#include <signal.h>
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

static bool file_reports(const struct finding *found)
{
    const struct settings *s = &driver.device->settings;
    char *rows = take_profiles(s->prints_profile && !found);
    struct record r = {found ? copy_of(found, sizeof *found) : NULL,
                       found != NULL, rows};
    if (driver.run && found)
        leave_finding(driver.run, found, false);
    if (driver.run)
        leave_rows(driver.run, rows);
    bool worse = write_reports(s, &r, !found);
    free(rows), free(r.findings);
    return worse;
}

static void report_finding(const struct finding *found)
{
    file_reports(found);
}

static void report(void)
{
    lock_driver();
    style.on_conclusion = NULL;
    if (!driver.device->a_kernel_has_run && !driver.run &&
        driver.device->settings.prints_profile)
        say("gpusim: no kernel ran, so there is nothing to profile");
    if (file_reports(NULL))
        fflush(NULL), _exit(WORSE);
    unlock_driver();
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
    struct settings *s = &driver.device->settings;
    struct sigaction old, action = {.sa_handler = interrupt,
                                    .sa_flags = SA_RESETHAND | SA_RESTART};
    pthread_t thread;
    prepare_reports(s);
    style.on_conclusion = report_finding;
    if (!s->profiling)
        return;
    driver.counter = add_counter(driver.device),
    driver.profiler = add_profiler(driver.device);
    atexit(report);
    sem_init(&interrupted, 0, 0), sigaction(SIGINT, NULL, &old);
    if (old.sa_handler != SIG_IGN &&
        pthread_create(&thread, NULL, await_interruption, NULL) == 0)
        sigaction(SIGINT, &action, NULL), driver.own_threads++;
}
