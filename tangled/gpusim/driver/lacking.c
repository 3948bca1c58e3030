// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

#define SPELLED(name) #name
#define LACKS(name) WEAKLY(lacks_##name, #name, name)
#define WEAKLY(ours, label, symbol)                                         \
    EXPORTED __attribute__((weak)) int ours(void) __asm__(SPELLED(symbol)); \
    int ours(void)                                                          \
    {                                                                       \
        return gpusim_lacks(label);                                         \
    }
#include <function-names.h>

void *lacking(const char *wanted)
{
#undef LACKS
#define LACKS(name) {#name, (void (*)(void))lacks_##name},
    static const struct entry_point all[] = {
#include <function-names.h>
    };
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (same(all[i].name, wanted))
            return (void *)all[i].function;
    return NULL;
}
