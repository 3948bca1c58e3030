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
    "-default-stream --default-stream"
#define WITHOUT_LINKING                                                     \
    "-c --compile -dc --device-c -dw --device-w -dlink --device-link -lib " \
    "--lib -V --version --list-gpu-code --list-gpu-arch -dryrun --dryrun"
#define DEVICE_ONLY \
    "-ptx --ptx -cubin --cubin -fatbin --fatbin -E --preprocess -M -MM"

static const char usage[] =
    "usage: gpusim [OPTION...] FILE.cu... [nvcc's options] [-- ARGUMENTS]\n"
    "\n"
    "Compiles a CUDA program, runs it with no GPU, and reports its first\n"
    "fault. With -o or -c it only builds, so make NVCC=gpusim works.\n"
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
    "\n"
    "A built program also takes these from the variable GPUSIM.\n"
    "Exit status: the program's own; 1 for a fault; 2 for bad usage, or\n"
    "if it does not compile; 3 if it needs what is not simulated.\n";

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
        "cudnn", "cutensor", "nccl",  "nvrtc",  "npp",      "nvjpeg"};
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

struct order read_order(const char *const *words)
{
    struct order o = {default_settings, .links = true};
    for (int taken; *words && !same(*words, "--"); words += taken) {
        if (among(*words, "-h --help"))
            fputs(usage, stdout), exit(0);
        taken = take_option(&o.settings, words);
        for (int i = 0; i < taken; i++)
            add(&o.ours, words[i]);
        taken = taken ? taken : take_for_nvcc(&o, words);
    }
    o.arguments = *words ? words + 1 : words;
    protect_files(&o);
    if (!o.first_file && o.links)
        fputs(usage, stderr), exit(BAD_USAGE);
    return o;
}
