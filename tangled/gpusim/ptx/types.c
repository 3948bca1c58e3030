// Tangled from the chapter sim-ptx; edit that.
#include "gpusim/ptx/syntax.h"

#define INTEGERS(f, c)                                                        \
    {f "8", c, 1, 1, 0, 0}, {f "16", c, 2, 1, 0, 0}, {f "32", c, 4, 1, 0, 0}, \
        {f "64", c, 8, 1, 0, 0},                                              \
    {                                                                         \
        f "16x2", c, 4, 2, 0, 0                                               \
    }

// clang-format off
static const struct type types[] = {
    INTEGERS("b", 'b'), INTEGERS("u", 'u'), INTEGERS("s", 's'),
    {"pred", 'p', 0, 1, 0, 0},  {"b128", 'b', 16, 1, 0, 0},
    {"f32", 'f', 4, 1, 8, 23},  {"f64", 'f', 8, 1, 11, 52},
    {"f16", 'f', 2, 1, 5, 10},  {"f16x2", 'f', 4, 2, 5, 10},
    {"bf16", 'f', 2, 1, 8, 7},  {"bf16x2", 'f', 4, 2, 8, 7},
    {"e4m3", 'f', 1, 1, 4, 3},  {"e4m3x2", 'f', 2, 2, 4, 3},
    {"e5m2", 'f', 1, 1, 5, 2},  {"e5m2x2", 'f', 2, 2, 5, 2},
    {"tf32", 'f', 4, 1, 8, 10}};
// clang-format on

const struct type *type_named(const char *name, size_t length)
{
    for (const struct type *t = types; t < types + COUNT_OF(types); t++)
        if (strncmp(t->name, name, length) == 0 && !t->name[length])
            return t;
    return NULL;
}
