// Tangled from the chapter simulator; edit that.
#include "gpusim/command/command.h"
#include <cuda_runtime_api.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static struct words command_for(const struct order *o, const char *output,
                                const char *folder, bool ptx_alone)
{
    struct words c = {0};
    int n = o->settings.card.capability;
    const char *arch =
        text("%d%s", n, n == 90 && CUDART_VERSION >= 12000 ? "a" : "");
    add(&c, nvcc_path());
    if (!o->device_only) // -dlink looks for libraries too
        add(&c, "-L"), add(&c, folder);
    if (o->links)
        add(&c, "-Xlinker=-ugpusim_start");
    else if (!o->device_only)
        add(&c, "-include"), add(&c, own_file("lib/gpusim/marker.h"));
    for (size_t i = 0; i < o->nvcc.count; i++)
        add(&c, o->nvcc.list[i]);
    if (!o->names_compiler && !same(FOUND_HOST_COMPILER, "g++"))
        add(&c, "-ccbin"), add(&c, FOUND_HOST_COMPILER);
    add(&c, "-lineinfo"), add(&c, "--no-compress"), add(&c, "-cudadevrt=none");
    add(&c, "-g"),
        add(&c, "-Xcompiler=-gdwarf-4"); // which addr2line reads best
    add(&c, o->device_only ? text("-arch=sm_%s", arch)
            : ptx_alone
                ? text("-gencode=arch=compute_%s,code=compute_%s", arch, arch)
                : text("-gencode=arch=compute_%s,code=[sm_%s,compute_%s]", arch,
                       arch, arch));
    if (output)
        add(&c, "-o"), add(&c, output);
    return c;
}

static void check_name(const char *path)
{
    char *whole = realpath(path, NULL);
    const char *bad = strpbrk(path, "$`\"\\\n") ? path
                      : whole && (strpbrk(whole, "`\"\n") ||
                                  strstr(whole, "$(") || strstr(whole, "${"))
                          ? whole
                      : ends(path, ".cu") && strchr(basename(path), ',') ? path
                                                                         : NULL;
    if (bad)
        stop(BAD_USAGE,
             "gpusim: nvcc cannot take the path %s\nit misreads $, "
             "backslashes, backquotes "
             "and double quotes in a path, and commas in a source's name: "
             "rename it",
             bad);
    free(whole);
}

static bool looks_like_nvidias(const char *name)
{
    return (begins(name, "cu") && name[2] >= 'A' && name[2] <= 'Z') ||
           begins(name, "__cuda") || is_nvidias(name);
}

static char *wanted_names(const char *said, const char *before)
{
    char *names = NULL;
    for (const char *at = said; (at = strstr(at, before));) {
        at += strlen(before);
        int length = (int)strspn(
            at,
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.");
        bool header =
            begins(at + length, ": No such file") && !begins(at, "cuda");
        if (looks_like_nvidias(at) && (header || at[length] == '\'') &&
            position(at, length, names) < 0)
            names = text("%s%s%.*s", names ? names : "", names ? " " : "",
                         length, at);
    }
    return names;
}

static void explain_failure(const char *said)
{
    const char *names = wanted_names(said, "Undefined reference to '");
    names = names ? names : wanted_names(said, "fatal error: ");
    if (names)
        stop(NOT_SIMULATED,
             "gpusim: the program needs what is not simulated: %s", names);
}

static const char *write_stand_ins(char *names, const char *folder)
{
    const char *path = text("%s/lacks.c", folder);
    FILE *file = fopen(path, "w");
    if (!file)
        stop(BAD_USAGE, "gpusim: %s: %s", path, strerror(errno));
    fputs("#line 1 \"/usr/include/gpusim\"\n" // so that no trace shows it
          "void lacks(const char *) __asm__(\"gpusim_lacks\");\n",
          file);
    for (char *name; (name = strsep(&names, " "));)
        fprintf(file,
                "void lacks_%s(void) __asm__(\"%s\");\n"
                "void lacks_%s(void) { lacks(\"%s\"); }\n",
                name, name, name, name);
    fclose(file);
    return path;
}

const char *packed_options(const struct order *o, size_t *bytes)
{
    static char all[BUILT_WITH_BYTES - sizeof BUILT_WITH - 1];
    char *end = all, *here = getcwd(NULL, 0);
    for (size_t i = 0; i <= o->ours.count; i++) {
        const char *word = i                      ? o->ours.list[i - 1]
                           : o->absolute || !here ? ""
                                                  : text("%s/", here);
        if (strlen(word) + 1 > (size_t)(all + sizeof all - end))
            stop(BAD_USAGE, "gpusim: the options are too long");
        end = stpcpy(end, word) + 1;
    }
    free(here);
    return *bytes = end - all, all;
}

static void stamp(const struct order *o, const char *output)
{
    size_t bytes;
    char note[BUILT_WITH_BYTES] = BUILT_WITH;
    const char *options = packed_options(o, &bytes);
    memcpy(note + sizeof BUILT_WITH, options, bytes);
    const char *program = read_file(output, &bytes);
    const char *place = memmem(program, bytes, BUILT_WITH, sizeof BUILT_WITH);
    FILE *file = place ? fopen(output, "r+") : NULL;
    if (place && (!file || fseek(file, place - program, SEEK_SET) ||
                  !fwrite(note, sizeof note, 1, file) || fclose(file)))
        stop(BAD_USAGE, "gpusim: %s: %s", output, strerror(errno));
}

void build(const struct order *o, const char *output, const char *folder)
{
    char *said;
    check_name("."), check_name(folder), check_name(output ? output : ".");
    for (size_t i = 0; i < o->paths.count; i++)
        check_name(o->paths.list[i]);
    const char *usual = getenv("TMPDIR");
    setenv("TMPDIR", folder, true);
    const char *kit = o->verbose ? toolkit(&o->settings) : NULL;
    const char *libraries = kit ? text("%s/lib64", kit) : folder;
    if (!kit)
        offer_libraries(folder);
    struct words command = command_for(o, output, libraries, false);
    int status = run_tool(command.list, &said);
    // try again if a kernel launches kernels
    if (status > 0 && (strstr(said, "Undefined reference to '__cudaCDP") ||
                       strstr(said, "Undefined reference to 'cuda"))) {
        command = command_for(o, output, libraries, true);
        status = run_tool(command.list, &said);
    }
    char *lacking =
        status > 0 ? wanted_names(said, "undefined reference to `") : NULL;
    if (lacking) {
        add(&command, write_stand_ins(lacking, folder));
        status = run_tool(command.list, &said);
    }
    usual ? setenv("TMPDIR", usual, true) : unsetenv("TMPDIR");
    if (status < 0)
        stop(BAD_USAGE, "gpusim: nvcc cannot be found; run make setup in the "
                        "project's folder");
    if (status)
        explain_failure(said);
    fputs(o->verbose ? redirect_settings(said, kit) : said,
          status || o->links || o->verbose ? stderr : stdout);
    if (status)
        stop(BAD_USAGE, "gpusim: the program does not compile");
    if (o->links)
        stamp(o, output);
}
