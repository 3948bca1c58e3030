// Tangled from the chapter simulator; edit that.
#include "gpusim/command/command.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

char *read_file(const char *path, size_t *bytes)
{
    char *all = read_whole(path, bytes);
    if (!all)
        stop(BAD_USAGE, "gpusim: %s: %s", path, strerror(errno));
    return all;
}

static struct order order;

static void report_failure(const struct finding *f)
{
    struct record r = {copy_of(f, sizeof *f), 1, ""};
    write_reports(&order.settings, &r, false);
}

int main(int argc, char **argv)
{
    order = read_order((const char *const *)argv + (argc > 0));
    prepare_reports(&order.settings);
    style.on_conclusion = report_failure;
    if (order.command.count)
        return run_command(&order, make_scratch());
    if (order.nvcc.count == 1 && order.first_file &&
        ends(order.first_file, ".ptx"))
        return examine_ptx(order.first_file);
    bool runs = order.links && order.first_file && !order.output;
    if (!runs && *order.arguments)
        stop(BAD_USAGE,
             "gpusim: with -o or -c nothing is run, so it takes no arguments");
    const char *folder = make_scratch(), *program = text("%s/program", folder);
    build(&order, runs ? program : order.output, folder);
    int file = open(program, O_RDONLY | O_CLOEXEC);
    remove_scratch();
    if (!runs)
        return 0;
    struct words arguments = {0};
    add(&arguments,
        text("%.*s", (int)(strrchr(order.first_file, '.') - order.first_file),
             order.first_file));
    while (*order.arguments)
        add(&arguments, *order.arguments++);
    fexecve(file, (char *const *)arguments.list, environ);
    stop(BAD_USAGE,
         "gpusim: a program cannot be run from %s: %s\nset TMPDIR to another "
         "folder",
         folder, strerror(errno));
}
