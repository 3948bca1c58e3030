// Tangled from the chapter sim-libraries; edit that.
#include "gpusim/driver/calls.h"
#include <dlfcn.h>

typedef intptr_t word;
enum { UNKNOWN = -1 }; // a count that is spread over an array

static int ask(const char *name, word handle)
{
    int answer = 0;
    ((int (*)(word, int *))dlsym(RTLD_DEFAULT, name))(handle, &answer);
    return answer;
}

// `ranks` is the communicator, if the count is for each of its ranks.
static word translated(const char *name, word pointer, word count, word type,
                       const word *ranks, bool written)
{
    if (!is_device_pointer(pointer))
        return pointer;
    UNUSED int call __attribute__((cleanup(end_call))) = begin_call(name);
    word first, extent;
    ((int (*)(word, word *, word *))dlsym(
        RTLD_DEFAULT, "PMPI_Type_get_extent"))(type, &first, &extent);
    bool exact = (int)count != UNKNOWN && extent == ask("PMPI_Type_size", type);
    size_t bytes = (size_t)(int)count * extent *
                   (ranks ? ask("PMPI_Comm_size", *ranks) : 1);
    return (word)expose(pointer,
                        exact     ? bytes
                        : written ? SIZE_MAX
                                  : 0,
                        written);
}

// clang-format off
#define ALL word a, word b, word c, word d, word e, word f, word g, word h, \
            word i, word j, word k, word l
#define STAND_IN(name, ...)                                                 \
    EXPORTED __attribute__((weak)) int MPI_##name(ALL)                      \
    {                                                                       \
        const char *label = "MPI_" #name;                                   \
        __VA_ARGS__;                                                        \
        return ((int (*)(ALL))dlsym(RTLD_NEXT, label))(a, b, c, d, e, f, g, \
                                                       h, i, j, k, l);      \
    }
#define SENDS(p, ...) p = translated(label, p, __VA_ARGS__, false)
#define GETS(p, ...) p = translated(label, p, __VA_ARGS__, true)
#define IS_ROOT(root, ranks) ((int)(root) == ask("PMPI_Comm_rank", ranks))
STAND_IN(Send, SENDS(a, b, c, NULL))  STAND_IN(Isend, SENDS(a, b, c, NULL))
STAND_IN(Ssend, SENDS(a, b, c, NULL)) STAND_IN(Recv, GETS(a, b, c, NULL))
STAND_IN(Irecv, GETS(a, b, c, NULL))
STAND_IN(Sendrecv, SENDS(a, b, c, NULL), GETS(f, g, h, NULL))
STAND_IN(Bcast, a = translated(label, a, b, c, NULL, !IS_ROOT(d, e)))
STAND_IN(Allreduce, SENDS(a, c, d, NULL), GETS(b, c, d, NULL))
STAND_IN(Reduce, SENDS(a, c, d, NULL); if (IS_ROOT(f, g)) GETS(b, c, d, NULL))
STAND_IN(Gather, SENDS(a, b, c, NULL); if (IS_ROOT(g, h)) GETS(d, e, f, &h))
STAND_IN(Scatter, GETS(d, e, f, NULL); if (IS_ROOT(g, h)) SENDS(a, b, c, &h))
STAND_IN(Allgather, SENDS(a, b, c, NULL), GETS(d, e, f, &g))
STAND_IN(Alltoall, SENDS(a, b, c, &g), GETS(d, e, f, &g))
STAND_IN(Gatherv, SENDS(a, b, c, NULL);
         if (IS_ROOT(h, i)) GETS(d, UNKNOWN, g, NULL))
STAND_IN(Scatterv, GETS(e, f, g, NULL);
         if (IS_ROOT(h, i)) SENDS(a, UNKNOWN, d, NULL))
STAND_IN(Allgatherv, SENDS(a, b, c, NULL), GETS(d, UNKNOWN, g, NULL))
STAND_IN(Alltoallv, SENDS(a, UNKNOWN, d, NULL), GETS(e, UNKNOWN, h, NULL))
    // clang-format on
