// Tangled from the chapter simulator; edit that.
#include "gpusim/command/command.h"
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void put_first(const char *variable, const char *item, char separator)
{
    const char *old = getenv(variable);
    if (strchr(item, separator))
        stop(BAD_USAGE, "gpusim: %s cannot be put in %s, for it holds a '%c'",
             item, variable, separator);
    setenv(variable, old && *old ? text("%s%c%s", item, separator, old) : item,
           true);
}

static void prepare_environment(const struct order *o, const char *folder)
{
    static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH",
                                        "CUDAToolkit_ROOT"};
    const char *kit = toolkit(&o->settings);
    size_t bytes;
    const char *options = packed_options(o, &bytes);
    write_file(text("%s/options", folder), options, bytes, 0600);
    setenv(RUN_FOLDER, folder, true);
    setenv("GPUSIM_CACHE", text("%s/%s", cache_folder(), o->settings.card.name),
           true);
    setenv("CUDACXX", text("%s/bin/nvcc", kit), true);
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        setenv(homes[i], kit, true);
    put_first("PATH", text("%s/bin", kit), ':');
    put_first("LIBRARY_PATH", text("%s/lib64", kit), ':');
    put_first("LD_LIBRARY_PATH", own_file("lib/gpusim"), ':');
    put_first("PYTHONPATH", own_file("lib/gpusim/python"), ':');
    setenv("PYTHONUNBUFFERED", "1", true); // a fault ends Python abruptly
}

static pid_t child;

static void pass_on(int signal, siginfo_t *info, UNUSED void *context)
{
    if (info->si_code != SI_KERNEL && child > 0)
        kill(child, signal);
}

static int await_command(const char *const *command)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    int status = posix_spawnp(&child, command[0], NULL, NULL,
                              (char *const *)command, environ);
    if (status)
        stop(BAD_USAGE, "gpusim: %s cannot be run: %s", command[0],
             strerror(status));
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int run_command(const struct order *o, const char *folder)
{
    prepare_environment(o, folder);
    int status = await_command(o->command.list);
    struct finding *first;
    struct record record = gather_record(folder, &first);
    remove_scratch();
    style.on_conclusion = NULL;
    if (first && !o->is_script)
        say("gpusim: a process of this run was stopped:\n%s", first->text);
    bool worse = write_reports(&o->settings, &record, !first);
    return first ? first->status : status ? status : worse ? WORSE : 0;
}
