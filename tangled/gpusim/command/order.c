// Tangled from the chapter simulator; edit that.
#include "gpusim/command/command.h"
#include <stdio.h>

#define DROPPED_WITH_VALUE                                                \
    "-arch --gpu-architecture -code --gpu-code -gencode --generate-code " \
    "-cudart --cudart -cudadevrt --cudadevrt -compress-mode --compress-mode"
#define DROPPED "-G --device-debug -dlto --dlink-time-opt -run --run"
#define WITH_VALUE                                                         \
    "-Xcompiler --compiler-options -Xptxas --ptxas-options -Xlinker "      \
    "--linker-options -I -isystem -include -L -D -U -ccbin -MF -MT -odir " \
    "-default-stream --default-stream -x --x -std --std --options-file "   \
    "-optf --keep-dir"
#define WITHOUT_LINKING                                                     \
    "-c --compile -dc --device-c -dw --device-w -dlink --device-link -lib " \
    "--lib -V --version --list-gpu-code --list-gpu-arch -dryrun --dryrun"
#define DEVICE_ONLY \
    "-ptx --ptx -cubin --cubin -fatbin --fatbin -E --preprocess -M -MM"

static const char usage[] =
    "usage: gpusim [OPTION...] FILE.cu... [nvcc's options] [-- ARGUMENTS]\n"
    "       gpusim [OPTION...] FILE.py [-- ARGUMENTS]\n"
    "       gpusim [OPTION...] --run COMMAND...\n"
    "       gpusim [OPTION...] --toolkit\n"
    "\n"
    "Runs a CUDA, Triton or Numba program with no GPU, and reports its first\n"
    "fault. With -o or -c it only builds, so it can stand for nvcc in make\n"
    "or CMake. --run takes any command, such as pytest or ctest. --toolkit\n"
    "prints a folder that can stand for CUDA_HOME.\n"
    "Given FILE.ptx, it says whether each kernel in it can be simulated.\n"
    "\n"
    "  --card NAME     t4, a100, rtx4090 or h100 (the default)\n"
    "  --gpus N        how many such cards there are; the default is 1\n"
    "  --seed N        changes the order in which blocks run\n"
    "  --workers N     the host's threads to use; with 1, runs repeat\n"
    "  --no-check A,B  turns off any of: addresses, alignment,\n"
    "                  shared-races, global-races, stream-races,\n"
    "                  races (all three), uninitialised, async-copies,\n"
    "                  barriers, shuffles, launches, hangs, stack\n"
    "  --ignore-barrier FILE:LINE  runs as if that barrier were not there\n"
    "  --profile       says where each kernel's time would go, and\n"
    "                  estimates it\n"
    "  --csv FILE      the same, and writes the profile to FILE\n"
    "  --sample N      the same, from at most N blocks of each launch;\n"
    "                  the program's results are then void\n"
    "  --json FILE     writes the findings and the profile to FILE\n"
    "  --baseline FILE fails if a kernel is worse than in that CSV file\n"
    "  --tolerance N   by more than N percent; the default is 2\n"
    "  --build-only    writes a.out if there is no -o, as nvcc does\n"
    "  --nvcc PATH, --python PATH  the compiler, and a script's Python\n"
    "\n"
    "A built program also takes these from the variable GPUSIM.\n"
    "Exit status: the program's own; 1 for a fault; 2 for bad usage, or\n"
    "if it does not compile; 3 if it needs what is not simulated; 4 if it\n"
    "is worse than its baseline.\n";

void add(struct words *w, const char *word)
{
    APPEND(w->list, w->count) = word;
    APPEND(w->list, w->count) = NULL;
    w->count--;
}

static bool among(const char *word, const char *list)
{
    return position(word, strcspn(word, "="), list) >= 0;
}

bool is_nvidias(const char *library)
{
    static const char *const starts[] = {
        "cuda",  "cublas",   "cufft", "curand", "cusparse", "cusolver",
        "cudnn", "cutensor", "nccl",  "npp",    "nvjpeg"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (begins(library, starts[i]))
            return true;
    return false;
}

static int take_for_nvcc(struct order *o, const char *const *words)
{
    const char *word = words[0], *equals = strchr(word, '=');
    bool output = among(word, "-o --output-file");
    int count =
        !equals &&
                (output || among(word, DROPPED_WITH_VALUE " " WITH_VALUE " -l"))
            ? 2
            : 1;
    if (count == 2 && !words[1])
        stop(BAD_USAGE, "gpusim: %s needs a value", word);
    if (output)
        o->output = equals ? equals + 1 : words[1];
    if (among(word, "-MF"))
        o->rules = equals ? equals + 1 : words[1];
    if (output || among(word, DROPPED_WITH_VALUE " " DROPPED) ||
        (begins(word, "-l") && is_nvidias(count == 2 ? words[1] : word + 2)))
        return count;
    o->names_compiler |= among(word, "-ccbin --compiler-bindir");
    o->verbose |= among(word, "-v --verbose -dryrun --dryrun");
    o->device_only |= among(word, DEVICE_ONLY);
    o->links &= !among(word, WITHOUT_LINKING " " DEVICE_ONLY);
    if (*word != '-' && strchr(word, '.')) {
        o->first_file = o->first_file ? o->first_file : word;
        o->absolute |= *word == '/';
    }
    if (*word != '-' || among(word, "-isystem -include -odir") ||
        begins(word, "-I") || begins(word, "-L"))
        add(&o->paths, words[count - 1]);
    for (int i = 0; i < count; i++)
        add(&o->nvcc, words[i]);
    return count;
}

static void take_script(struct order *o, const char *python)
{
    if (o->nvcc.count > 1 || o->output)
        stop(BAD_USAGE, "gpusim: put the arguments of %s after --",
             o->first_file);
    read_file(o->first_file, &(size_t){0});
    add(&o->command, python), add(&o->command, o->first_file);
    for (const char *const *word = o->arguments; *word; word++)
        add(&o->command, *word);
}

struct order read_order(const char *const *words)
{
    struct order o = {default_settings, .links = true};
    const char *python = "python3";
    bool wants_toolkit = false, builds_only = false;
    for (int taken; *words && !among(*words, "-- --run"); words += taken) {
        if (among(*words, "-h --help"))
            fputs(usage, stdout), exit(0);
        taken = take_option(&o.settings, words);
        for (int i = 0; i < taken; i++)
            add(&o.ours, words[i]);
        if (same(*words, "--python") && words[1])
            python = words[1], taken = 2;
        if (same(*words, "--build-only"))
            builds_only = true, taken = 1;
        if (same(*words, "--toolkit"))
            wants_toolkit = true, taken = 1;
        taken = taken ? taken : take_for_nvcc(&o, words);
    }
    if (wants_toolkit)
        puts(toolkit(&o.settings)), exit(0);
    o.arguments = *words ? words + 1 : words;
    if (*words && same(*words, "--run") && !o.nvcc.count)
        while (*++words)
            add(&o.command, *words);
    else if ((o.is_script = o.first_file && ends(o.first_file, ".py")))
        take_script(&o, python);
    // CMake knows a compiler by the a.out that it makes of this file.
    if (o.links && o.first_file && !o.output && !o.is_script &&
        (builds_only || ends(o.first_file, "CMakeCUDACompilerId.cu")))
        o.output = "a.out";
    protect_files(&o);
    o.links &= o.first_file || !o.verbose;
    if (!o.first_file && o.links && !o.command.count)
        fputs(usage, stderr), exit(BAD_USAGE);
    return o;
}
