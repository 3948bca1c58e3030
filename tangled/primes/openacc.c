// Tangled from the chapter primes; edit that.
#include "primes/job.h"
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

struct report {
    char device[8], compiler[80];
    double count, startup, seconds;
};

static char *helper_path(void)
{
    static char path[PATH_MAX + 32];
    if (getenv("PRIMES_HELPER"))
        return getenv("PRIMES_HELPER");
    memset(path, 0, sizeof path);
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0
                      ? strrchr(path, '/')
                      : NULL;
    if (!slash)
        return "build/helpers/primes";
    snprintf(slash, 32, "/../helpers/primes");
    return path;
}

static bool ask(char *variant, uint64_t limit, struct report *r)
{
    char number[24], *command[] = {helper_path(), variant, number, NULL};
    snprintf(number, sizeof number, "%ju", (uintmax_t)limit);
    FILE *said = tmpfile();
    if (!said)
        die(BAD_INPUT, "cannot make a temporary file");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(said), STDOUT_FILENO);
    pid_t child = 0;
    int status = 1;
    if (posix_spawn(&child, command[0], &actions, NULL, command, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    rewind(said);
    int fields = fscanf(said, "%7s %lf %lf %lf %79[^\n]", r->device, &r->count,
                        &r->startup, &r->seconds, r->compiler);
    fclose(said);
    return status == 0 && fields == 5;
}

const char *no_offload(void)
{
    static const char *why;
    static bool asked;
    struct report r;
    if (!asked && !ask("collapsed", 7, &r))
        why = "the OpenACC helper does not run";
    else if (!asked && strcmp(r.device, "gpu") != 0)
        why = "OpenACC would run on the host, not on a GPU";
    asked = true;
    return why;
}

static void use(struct job *job, char *variant, const char *device)
{
    struct report r;
    if (!ask(variant, job->limit, &r))
        die(WRONG, "the OpenACC helper %s failed", helper_path());
    if (strcmp(r.device, device) != 0)
        die(WRONG, "OpenACC ran on the %s, not the %s", r.device, device);
    job->count = (uint64_t)r.count, job->startup = r.startup;
    claim_seconds(r.seconds);
    note_library("OpenACC on the %s, compiler %s", r.device, r.compiler);
}

// clang-format off
void cpu_openacc(struct job *job) { use(job, "host", "host"); }
void gpu_openacc(struct job *job) { use(job, "collapsed", "gpu"); }
void gpu_acc_nested(struct job *job) { use(job, "nested", "gpu"); }
void gpu_acc_atomic(struct job *job) { use(job, "atomic", "gpu"); }
void gpu_acc_unprivate(struct job *job) { use(job, "unprivate", "gpu"); }
