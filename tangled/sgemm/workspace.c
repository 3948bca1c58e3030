// Tangled from chapters/15-sgemm.nw; edit that file.
#include "sgemm/vectors.h"
#include <stdlib.h>

static void *space;
static size_t bytes;

void release_workspace(void)
{
    free(space);
    space = NULL;
}

void *workspace(size_t count, size_t each)
{
    if (!space || count > bytes / each) {
        release_workspace();
        space = allocate(count, each);
        bytes = count * each;
    }
    return space;
}
