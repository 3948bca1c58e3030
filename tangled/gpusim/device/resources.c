// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/kernel.h"
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct card *card_of(const struct kernel *k)
{
    return &k->image->device->settings.card;
}

static char *assemble(const struct kernel *k, const char *source)
{
    const char *nvcc = nvcc_path(), *slash = strrchr(nvcc, '/'),
               **command = NULL;
    const char *options = k->image->options;
    bool special = strstr(k->function->module->source, ".target sm_90a");
    const char *words[] = {
        text("%.*sptxas", slash ? (int)(slash + 1 - nvcc) : 0, nvcc),
        "-v",
        source,
        "-o",
        "/dev/null",
        "-arch",
        text("sm_%d%s", card_of(k)->capability, special ? "a" : "")};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        APPEND(command, count) = words[i];
    for (char *rest = text("%s", options), *word; (word = strsep(&rest, " "));)
        if (*word && !same(word, "--generate-line-info"))
            APPEND(command, count) = word;
    if (!strstr(options, "--compile-only"))
        APPEND(command, count) = "-e",
                        APPEND(command, count) = k->function->name;
    APPEND(command, count) = NULL;
    char *said;
    int status = run_tool(command, &said);
    free(command);
    return status < 0 ? text("it cannot be run; run make setup") : said;
}

// The number that follows `label`, in the part about a function; or -1.
static long reported(struct kernel *k, const struct function *f,
                     const char *label)
{
    if (!k->report) {
        int file =
            memfd_create("kernel.ptx", 0); // it has no name to leave behind
        dprintf(file, "%s", k->function->module->source);
        k->report = assemble(k, text("/proc/self/fd/%d", file));
        close(file);
    }
    char *heading = text("Function properties for %s\n", f->name);
    const char *part = strstr(k->report, heading);
    const char *found = part ? strstr(part, label) : NULL;
    free(heading);
    return found ? strtol(found + strlen(label), NULL, 10) : -1;
}

int registers_of(struct kernel *k)
{
    const struct needs *known = look_up(&k->image->needs, k->function->name);
    long registers = known && known->registers
                         ? known->registers
                         : reported(k, k->function, "Used ");
    if (registers < 0)
        stop(BAD_USAGE,
             "gpusim: ptxas cannot assemble kernel %s for the %s:\n%s",
             k->program->name, card_of(k)->product, k->report);
    return (int)MAX(registers, 1);
}

size_t stack_frame(struct kernel *k, const struct function *f)
{
    const struct needs *known =
        f == k->function ? look_up(&k->image->needs, f->name) : NULL;
    long bytes = known ? known->frame : reported(k, f, "\n");
    return MAX(bytes, 0);
}

struct spills spills_of(struct kernel *k)
{
    long frame = (long)stack_frame(k, k->function);
    long stored = frame ? reported(k, k->function, "stack frame, ") : 0;
    long loaded = frame ? reported(k, k->function, "spill stores, ") : 0;
    // The PTX may be too new for our ptxas. Such a frame is mostly spills.
    return (struct spills){(int)(stored < 0 ? frame : stored),
                           (int)(loaded < 0 ? frame : loaded)};
}

static int warps_that_fit(struct kernel *k)
{
    return 4 * (16384 / (32 * ROUND_UP(registers_of(k), 8)));
}

int most_threads(struct kernel *k)
{
    unsigned promised = k->function->most_threads;
    int warps = promised ? 32 : warps_that_fit(k);
    return MIN(promised ? (int)promised : 32 * warps, 1024);
}

size_t most_shared(const struct card *c)
{
    return 1024UL * c->shared_kib - c->reserved_shared;
}

size_t most_dynamic(const struct kernel *k)
{
    size_t usual = 48UL << 10, fixed = k->program->static_shared;
    return k->most_dynamic ? k->most_dynamic - 1UL : usual - MIN(fixed, usual);
}

size_t shared_taken(const struct kernel *k, size_t dynamic_shared)
{
    const struct card *c = card_of(k);
    size_t unit = c->capability < 80 ? 256 : 128;
    return ROUND_UP(
        k->program->static_shared + dynamic_shared + c->reserved_shared, unit);
}

int blocks_at_once(struct kernel *k, int threads, size_t dynamic_shared)
{
    const struct card *c = card_of(k);
    if (threads < 1 || threads > most_threads(k) ||
        dynamic_shared > most_dynamic(k))
        return 0;
    size_t shared = shared_taken(k, dynamic_shared);
    int warps = warps_that_fit(k);
    int blocks =
        MIN(c->blocks, MIN(c->threads / 32, warps) / ((threads + 31) / 32));
    return shared ? MIN(blocks, (int)(1024UL * c->shared_kib / shared))
                  : blocks;
}
