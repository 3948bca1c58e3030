// Tangled from the chapter sim-memory; edit that.
#include "gpusim/engine/buffer.h"

char *name_of(const struct buffer *b)
{
    static const char *const kinds[] = {
        "a global buffer",        "a managed buffer",
        "a pinned buffer",        "a buffer from malloc",
        "a CUDA array",           "variable ",
        "shared array ",          "the thread's local arrays",
        "the kernel's parameters"};
    if (b->borrowed && b->kind == DEVICE)
        return text("a tensor's storage");
    bool named = b->name && b->kind != HEAP;
    return text("%s%s",
                named && b->kind == MANAGED ? "variable " : kinds[b->kind],
                named ? plain_name(b->name) : "");
}

char *history_of(const struct buffer *b)
{
    if (b->kind == HEAP)
        return text("\nthe buffer was allocated at %s", b->name);
    if (!b->made)
        return text("%s", "");
    if (b->borrowed && b->kind == DEVICE)
        return text("\nthe tensor was first given to a kernel at %s",
                    trace_name(b->made));
    const char *caller = line_in(b->made, 1);
    return text("\nthe buffer was allocated at %s%s%s%s%s", trace_name(b->made),
                caller ? ", called from " : "", caller ? caller : "",
                b->reset   ? ", and freed by the reset at "
                : b->freed ? ", and freed at "
                           : "",
                b->freed ? trace_name(b->freed) : "");
}
