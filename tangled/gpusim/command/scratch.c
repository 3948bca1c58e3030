// Tangled from the chapter simulator; edit that.
#include "gpusim/command/command.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;

static int remove_one(const char *path, const struct stat *status, int kind,
                      struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    // A compiler that is still alive may add a file as we go.
    for (int tries = 0; tries < 100 && access(path, F_OK) == 0; tries++)
        nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

void remove_scratch(void)
{
    remove_tree(folder);
}

static void leave_janitor(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    pid_t child = fork();
    if (child == 0) {
        if (setsid() > 0 && fork() == 0) {
            for (int file = 0; file <= ends[1]; file++)
                if (file != ends[0])
                    close(file);
            if (read(ends[0], &(char){0}, 1) == 0)
                remove_scratch();
        }
        _exit(0);
    }
    close(ends[0]);
    waitpid(child, NULL, 0);
}

const char *make_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    folder = text("%s/gpusim-XXXXXX", parent);
    if (!mkdtemp(folder))
        stop(BAD_USAGE, "gpusim: no folder can be made in %s: %s", parent,
             strerror(errno));
    style.before_concluding = remove_scratch;
    leave_janitor();
    return folder;
}
