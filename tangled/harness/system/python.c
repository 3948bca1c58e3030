// Tangled from the chapter harness; edit that.
#include "harness/python.h"
#include "harness/gpu.h"
#include "harness/host.h"
#include "harness/simulation.h"
#include "harness/team.h"
#include "harness/timing.h"
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;
static FILE *questions, *answers;

static char *python(void)
{
    char *named = getenv("TORCH_PYTHON");
    return named && *named ? named : "python3";
}

bool python_has(const char *module)
{
    char *script = "import importlib.util as u, sys;"
                   "sys.exit(not u.find_spec(sys.argv[1]))";
    char *command[] = {python(), "-c", script, (char *)module, NULL};
    pid_t child = 0;
    int status = 1;
    return posix_spawnp(&child, *command, NULL, NULL, command, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

const char *pytorch_obstacle(void)
{
    static int found = -1;
    if (simulated())
        return "the simulator cannot run PyTorch";
    if (team_size() > 1)
        return "it runs as one process";
    if (found < 0)
        found = python_has("torch");
    return found ? NULL : "PyTorch is not installed; see TORCH_PYTHON";
}

const char *pytorch_gpu_obstacle(void)
{
    return gpu_obstacle() ? gpu_obstacle() : pytorch_obstacle();
}
static void require_room_for_helper(void)
{
    struct trial *t = running.trial;
    if (!t || t->helper_fits)
        return;
    double need = 2 * host_held_bytes(), have = host_free_bytes();
    if (need > have)
        skip_rung("the helper needs %.3g GB of host memory; %.3g GB is free",
                  need / 1e9, have / 1e9);
    t->helper_fits = true;
}

FILE *python_helper(const char *chapter)
{
    char program[PATH_MAX], script[PATH_MAX + 64];
    int ends[2];
    require_room_for_helper();
    if (questions)
        return questions;
    if (!realpath("/proc/self/exe", program) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        die(WRONG, "the helper in Python cannot be started");
    snprintf(script, sizeof script, "%s/../helpers/%s.py", dirname(program),
             chapter);
    char *command[] = {python(), script, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    pid_t child = 0;
    posix_spawnp(&child, *command, &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    signal(SIGPIPE, SIG_IGN); // so that we live to say that it has stopped
    answers = fdopen(ends[0], "r");
    return questions = fdopen(dup(ends[0]), "w");
}

void hear_helper(char *line, int room)
{
    if (fflush(questions) != 0 || !fgets(line, room, answers))
        die(WRONG, "PyTorch's helper has stopped");
    line[strcspn(line, "\n")] = '\0';
    if (*line == '!')
        skip_rung("%s", line + 1);
}

void read_helper(void *to, size_t bytes)
{
    if (fread(to, 1, bytes, answers) != bytes)
        die(WRONG, "PyTorch's helper has stopped");
}
