// Tangled from the chapter attention; edit that.
#include "attention/pytorch.h"
#include "harness/gpu.h"
#include "harness/options.h"
#include "harness/simulation.h"
#include "harness/team.h"
#include <libgen.h>
#include <limits.h>
#include <omp.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

extern char **environ;
static FILE *questions, *answers;
static char loaded[160]; // the line that described the helper's job

static bool start(void)
{
    char program[PATH_MAX], script[PATH_MAX + 32], line[16];
    int ends[2];
    if (!realpath("/proc/self/exe", program) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    snprintf(script, sizeof script, "%s/../helpers/attention.py",
             dirname(program));
    char *python = getenv("TORCH_PYTHON");
    char *command[] = {python && *python ? python : "python3", script, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    pid_t child = 0;
    posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    answers = fdopen(ends[0], "r"), questions = fdopen(dup(ends[0]), "w");
    return answers && questions && fgets(line, sizeof line, answers) &&
           strcmp(line, "found\n") == 0;
}

const char *pytorch_obstacle(void)
{
    static int found = -1;
    if (simulated())
        return "the simulator cannot run PyTorch";
    if (team_size() > 1)
        return "it runs as one process";
    if (found < 0)
        found = start();
    return found ? NULL : "PyTorch is not installed; see TORCH_PYTHON";
}

const char *pytorch_gpu_obstacle(void)
{
    return gpu_obstacle() ? gpu_obstacle() : pytorch_obstacle();
}

static void hear(char *line, int room)
{
    if (fflush(questions) != 0 || !fgets(line, room, answers))
        die(WRONG, "PyTorch's helper has stopped");
    line[strcspn(line, "\n")] = '\0';
    if (*line == '!')
        skip_rung("%s", line + 1);
}

void ask_pytorch(struct heads h, const char *where, const char *ways)
{
    static char chosen[160];
    char line[sizeof loaded];
    size_t each = element_bytes(h.precision) * h.count;
    snprintf(line, sizeof line, "%s %s %zu %d %u %u %u %u %u %d %d\n", where,
             ways, element_bytes(h.precision), h.causal, h.count, h.m, h.n,
             h.dk, h.dv, omp_get_max_threads(), !options.warm);
    signal(SIGPIPE, SIG_IGN); // so that we live to say that it has stopped
    if (strcmp(line, loaded) != 0) {
        pytorch_forget(NULL);
        fputs(line, questions);
        fwrite(h.q, each * h.dk, h.m, questions);
        fwrite(h.k, each * h.dk, h.n, questions);
        fwrite(h.v, each * h.dv, h.n, questions);
        hear(chosen, sizeof chosen);
        memcpy(loaded, line, sizeof line);
    }
    fputs("run\n", questions);
    hear(line, sizeof line);
    if (fread(h.r, each * h.dv, h.m, answers) != h.m)
        die(WRONG, "PyTorch's helper has stopped");
    claim_seconds(strtod(line, NULL));
    note_library("%s", chosen);
}

void pytorch_forget(struct job *job)
{
    (void)job, *loaded = '\0';
}
