// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"

static char *bad_extent(const char *what, const unsigned *sides,
                        const int *most)
{
    for (int d = 0; d < 3; d++)
        if (sides[d] < 1 || sides[d] > (unsigned)most[d])
            return text("the %s's %c is %u; it must be 1 to %d\n%s", what,
                        'x' + d, sides[d], most[d],
                        sides[d] ? "check the order of the grid and the block, "
                                   "or let each thread do more"
                                 : "round the number of blocks up, and skip "
                                   "the launch if there is no work");
    return NULL;
}

static char *bad_shape(const struct command *c)
{
    const struct function *f = c->kernel->function;
    uint64_t threads = volume(c->shape.block);
    unsigned most = f->most_threads ? MIN(f->most_threads, 1024) : 1024;
    char *why =
        bad_extent("grid", c->shape.grid, driver.device->settings.grid_limits);
    if (why ||
        (why = bad_extent("block", c->shape.block, (int[]){1024, 1024, 64})))
        return why;
    if (threads > most || (f->exact_threads && threads != f->exact_threads))
        return text("a block has %ju threads; the most is %u%s\nuse more "
                    "blocks of fewer threads",
                    (uintmax_t)threads,
                    f->exact_threads ? f->exact_threads : most,
                    most < 1024 ? ", by its __launch_bounds__" : "");
    return NULL;
}

static char *bad_cluster(const struct command *c)
{
    const struct card *card = &driver.device->settings.card;
    const unsigned *sides = c->shape.cluster,
                   *fixed = c->kernel->function->cluster;
    unsigned most = card->capability < 90       ? 1
                    : c->kernel->large_clusters ? 16
                                                : 8;
    if (!volume(sides) || volume(sides) > most)
        return text("a cluster has %ju blocks; on the %s it must have 1 to %u",
                    (uintmax_t)volume(sides), card->product, most);
    for (int d = 0; d < 3; d++) {
        if (fixed[d] && fixed[d] != sides[d])
            return text(
                "its cluster's %c is %u, and its __cluster_dims__ say %u",
                'x' + d, sides[d], fixed[d]);
        if (c->shape.grid[d] % sides[d])
            return text("the grid's %c is %u, which is no multiple of the "
                        "cluster's %u\nround the "
                        "number of blocks up",
                        'x' + d, c->shape.grid[d], sides[d]);
    }
    return NULL;
}

static char *objection(const struct command *c, int *error)
{
    const struct settings *s = &driver.device->settings;
    struct kernel *k = c->kernel;
    size_t fixed = k->program->static_shared, dynamic = c->shape.dynamic_shared;
    uint64_t threads = volume(c->shape.block), blocks = volume(c->shape.grid);
    char *why;
    *error = by_caller(CUDA_ERROR_INVALID_VALUE,
                       CUDA_VERSION < 13000 ? 9 : 1); // 9: a bad configuration
    if ((why = bad_shape(c)))
        return why;
    *error = CUDA_ERROR_INVALID_CLUSTER_SIZE;
    if ((why = bad_cluster(c)))
        return why;
    *error = CUDA_ERROR_INVALID_VALUE;
    if (dynamic > most_dynamic(k) && (!s->off[LAUNCHES] || dynamic > 1 << 20))
        return text("a block needs %zu bytes of shared memory, %zu of them "
                    "dynamic; the most is "
                    "%zu\nuse less, or raise the limit as far as %zu with "
                    "cudaFuncSetAttribute",
                    fixed + dynamic, dynamic, fixed + most_dynamic(k),
                    most_shared(&s->card));
    *error = CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
    if (threads > 256 && !s->off[LAUNCHES] &&
        threads > (unsigned)most_threads(k))
        return text(
            "%ju threads of %d registers each do not fit in a block; the most "
            "is %d "
            "threads\nuse fewer, or give the kernel __launch_bounds__(%ju)",
            (uintmax_t)threads, registers_of(k), most_threads(k),
            (uintmax_t)threads);
    *error = CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
    int room = c->cooperative ? s->card.multiprocessors *
                                    blocks_at_once(k, (int)threads, dynamic)
                              : 0;
    if (c->cooperative && blocks > (unsigned)room)
        return text("its %ju blocks must all run at once, and only %d "
                    "fit\nsize the grid with "
                    "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
                    (uintmax_t)blocks, room);
    return NULL;
}

void read_config(struct command *c, const CUlaunchConfig *g, struct kernel *k)
{
    const unsigned *fixed = k->function->cluster;
    *c = (struct command){
        RUN_KERNEL,
        k->program->name,
        k,
        {{g->gridDimX, g->gridDimY, g->gridDimZ},
         {g->blockDimX, g->blockDimY, g->blockDimZ},
         {MAX(fixed[0], 1), MAX(fixed[1], 1), MAX(fixed[2], 1)},
         g->sharedMemBytes}};
    for (const CUlaunchAttribute *a = g->attrs; a < g->attrs + g->numAttrs;
         a++) {
        c->cooperative |=
            a->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && a->value.cooperative;
        c->early |=
            a->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
            a->value.programmaticStreamSerializationAllowed;
        if (a->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            memcpy(c->shape.cluster, &a->value.clusterDim,
                   sizeof c->shape.cluster);
    }
}

static CUresult pack_arguments(struct command *c, void **arguments,
                               void **extra)
{
    const struct program *p = c->kernel->program;
    const struct function *f = c->kernel->function;
    const void *packed = NULL;
    size_t bytes = 0;
    for (; extra && *extra != CU_LAUNCH_PARAM_END; extra += 2)
        if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
            packed = extra[1];
        else
            bytes = *(size_t *)extra[1];
    REQUIRE(arguments || packed || !f->parameter_count);
    c->bytes = zeroed(c->byte_count = p->parameter_bytes + 8, 1);
    if (packed)
        memcpy(c->bytes, packed, MIN(bytes, p->parameter_bytes));
    for (int i = 0; arguments && i < f->parameter_count; i++)
        memcpy(c->bytes + p->routines->parameter_at[i], arguments[i],
               f->parameters[i]->bytes);
    return CUDA_SUCCESS;
}

CUresult make_launch(struct command *c, const CUlaunchConfig *config,
                     CUfunction function, void **arguments, void **extra)
{
    int error;
    TRY(current_gpu(&(int){0}));
    if (!function)
        return CUDA_ERROR_INVALID_HANDLE;
    read_config(c, config, (struct kernel *)function);
    take_origin(&c->trace);
    char *why = objection(c, &error);
    return why ? misuse(error, &c->trace,
                        "kernel %s: the launch is refused: %s", c->name, why)
               : pack_arguments(c, arguments, extra);
}

DRIVER(cuLaunchKernelEx, const CUlaunchConfig *config, CUfunction function,
       void **arguments, void **extra)
{
    CALL;
    struct command c;
    struct stream *s;
    TRY(find_stream(config->hStream, &s));
    TRY(make_launch(&c, config, function, arguments, extra));
    CUresult result =
        s->gpu == c.kernel->image->gpu
            ? enqueue(config->hStream, &c)
            : misuse(CUDA_ERROR_INVALID_HANDLE, &c.trace,
                     "kernel %s: the launch is refused: its stream belongs to "
                     "device %d, and the "
                     "current one is %d\ncall cudaSetDevice first",
                     c.name, s->gpu, c.kernel->image->gpu);
    free(c.bytes);
    return result;
}

#define SHAPE                                                               \
    unsigned x, unsigned y, unsigned z, unsigned block_x, unsigned block_y, \
        unsigned block_z, unsigned shared, CUstream stream
#define CONFIG(...)                                                        \
    (&(CUlaunchConfig){x, y, z, block_x, block_y, block_z, shared, stream, \
                       __VA_ARGS__})

DRIVER(cuLaunchKernel, CUfunction function, SHAPE, void **arguments,
       void **extra)
{
    CALL;
    return cuLaunchKernelEx(CONFIG(NULL), function, arguments, extra);
}

DRIVER(cuLaunchCooperativeKernel, CUfunction function, SHAPE, void **arguments)
{
    CALL;
    CUlaunchAttribute a = {CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                           .value.cooperative = 1};
    return cuLaunchKernelEx(CONFIG(&a, 1), function, arguments, NULL);
}
