// Tangled from the chapter simulator; edit that.
#include "gpusim/engine/program.h"
#include "gpusim/command/command.h"
#include <stdio.h>

static bool examine(struct function *kernel)
{
    const struct program *p = decode(kernel, NULL);
    const struct instruction *in = p->code;
    while (in < p->code + p->length && in->run != not_simulated)
        in++;
    if (in == p->code + p->length) {
        printf("%s: %u instructions\n", p->name, p->length);
        return true;
    }
    const struct routine *r = in->routine;
    say("%s:%d: kernel %s: %s is not simulated", kernel->module->path,
        r->function->statements[in - p->code - r->start].line, p->name,
        in->text);
    return false;
}

int examine_ptx(const char *path)
{
    size_t bytes;
    const char *source = read_file(path, &bytes);
    if (strlen(source) < bytes)
        stop(BAD_USAGE, "%s: not UTF-8 text: byte %zu is zero", path,
             strlen(source));
    const struct module *m =
        read_module(path, source + (begins(source, "\xef\xbb\xbf") ? 3 : 0));
    bool all = true;
    for (int i = 0; i < m->function_count; i++)
        all &= !m->functions[i]->kernel || examine(m->functions[i]);
    return all ? 0 : NOT_SIMULATED;
}
