// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/memory/unset.h"
#include "gpusim/runtime/runtime.h"

struct shape {
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    bool cooperative;
    struct trace trace;
};

static char *bad_extent(const char *what, dim3 size, const int *most)
{
    unsigned sides[] = {size.x, size.y, size.z};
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

static char *objection(struct kernel *k, const struct shape *s,
                       cudaError_t *error)
{
    const struct program *p = k->program;
    const struct function *f = k->function;
    uint64_t threads = (uint64_t)s->block.x * s->block.y * s->block.z;
    uint64_t blocks = (uint64_t)s->grid.x * s->grid.y * s->grid.z;
    unsigned most = f->most_threads ? MIN(f->most_threads, 1024) : 1024;
    char *why = bad_extent("grid", s->grid, settings.grid_limits);
    *error = CUDART_VERSION < 13000 ? cudaErrorInvalidConfiguration
                                    : cudaErrorInvalidValue;
    if (why || (why = bad_extent("block", s->block, (int[]){1024, 1024, 64})))
        return why;
    if (threads > most || (f->exact_threads && threads != f->exact_threads))
        return text("a block has %ju threads; the most is %u%s\nuse more "
                    "blocks of fewer threads",
                    (uintmax_t)threads,
                    f->exact_threads ? f->exact_threads : most,
                    most < 1024 ? ", by its __launch_bounds__" : "");
    *error = cudaErrorInvalidValue;
    if (s->shared > most_dynamic(k) &&
        (!settings.off[LAUNCHES] || s->shared > 1 << 20))
        return text("a block needs %zu bytes of shared memory, %zu of them "
                    "dynamic; the most is "
                    "%zu\nuse less, or raise the limit as far as %zu with "
                    "cudaFuncSetAttribute",
                    p->static_shared + s->shared, s->shared,
                    p->static_shared + most_dynamic(k), most_shared());
    *error = cudaErrorLaunchOutOfResources;
    if (threads > 256 && !settings.off[LAUNCHES] &&
        threads > (unsigned)most_threads(k))
        return text(
            "%ju threads of %d registers each do not fit in a block; the most "
            "is %d "
            "threads\nuse fewer, or give the kernel __launch_bounds__(%ju)",
            (uintmax_t)threads, registers_of(k), most_threads(k),
            (uintmax_t)threads);
    *error = cudaErrorCooperativeLaunchTooLarge;
    int room = s->cooperative ? settings.card.multiprocessors *
                                    blocks_at_once(k, (int)threads, s->shared)
                              : 0;
    if (s->cooperative && blocks > (unsigned)room)
        return text("its %ju blocks must all run at once, and only %d "
                    "fit\nsize the grid with "
                    "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
                    (uintmax_t)blocks, room);
    return NULL;
}

static uint64_t resident(const struct launch *l)
{
    int each = blocks_at_once(l->kernel, (int)l->threads, l->dynamic_shared);
    return (uint64_t)settings.card.multiprocessors * MAX(each, 1);
}

static struct buffer pack_arguments(const struct program *p, void **arguments)
{
    const struct function *f = p->routines->function;
    struct buffer b = {window(PARAMETER), p->parameter_bytes,
                       zeroed(p->parameter_bytes + 8, 1),
                       zeroed(p->parameter_bytes, 1), .kind = PARAMETERS};
    memset(b.state, SET, b.bytes);
    for (int i = 0; i < f->parameter_count; i++)
        memcpy(b.data + p->routines->parameter_at[i], arguments[i],
               f->parameters[i]->bytes);
    return b;
}

static void run(struct kernel *k, const struct shape *s, cudaStream_t stream,
                void **arguments)
{
    struct launch l = {k->program,
                       NULL,
                       {s->grid.x, s->grid.y, s->grid.z},
                       {s->block.x, s->block.y, s->block.z},
                       s->block.x * s->block.y * s->block.z,
                       s->shared,
                       pack_arguments(k->program, arguments),
                       .resident = resident,
                       .kernel = k,
                       .blocks = (uint64_t)s->grid.x * s->grid.y * s->grid.z,
                       .counts = {[KERNEL_LAUNCHES] = 1}};
    struct buffer *workspace =
        s->cooperative ? new_buffer(SYMBOL, 8, NULL) : NULL;
    l.workspace = workspace ? workspace->base : 0;
    if (settings.profiling)
        begin_profile(&k->profile, &l, occupancy_of(k, &l));
    sample_blocks(&l);
    l.work =
        begin_work(&stream->view, stream->number, l.blocks, k->program->name);
    l.work->kernel = true, l.work->trace = s->trace;
    in_kernel = a_kernel_has_run = true;
    run_grid(&l);
    in_kernel = false;
    if (settings.profiling)
        end_profile(&k->profile, &l);
    if (l.failure)
        abort_device(l.asserted ? cudaErrorAssert : cudaErrorLaunchFailure,
                     l.failure);
    l.counts[CHAIN_LAUNCHES] = ++stream->view.launches - counted_from.launches;
    l.counts[CHAIN_BYTES] = stream->view.bytes - counted_from.bytes;
    for (int c = 0; settings.counting && c < COUNTS; c++)
        k->counts[c] = c < CHAIN_LAUNCHES ? k->counts[c] + l.counts[c]
                                          : MAX(k->counts[c], l.counts[c]);
    if (settings.counting && !k->first_counted)
        k->first_counted = l.work->first;
    if (workspace)
        free_buffer(workspace, NULL);
    free(l.parameters.data), free(l.parameters.state);
}

static cudaError_t launch(const void *stub, const struct shape *s,
                          void **arguments)
{
    CALL;
    struct kernel *k;
    cudaStream_t stream = stream_for(s->stream);
    cudaError_t error = find_kernel(stub, &k);
    if (device_error())
        return device_error();
    if (error)
        return misuse(error, &s->trace,
                      "the launch is refused: the program has no such kernel "
                      "for the %s\ncompile and run with the same --card",
                      settings.card.product);
    if (!stream)
        return misuse(cudaErrorInvalidResourceHandle, &s->trace,
                      "kernel %s: the launch is refused: "
                      "its stream was never created, or has been destroyed",
                      k->program->name);
    char *why = objection(k, s, &error);
    if (why)
        return misuse(error, &s->trace, "kernel %s: the launch is refused: %s",
                      k->program->name, why);
    if (k->function->cluster > 1)
        stop(NOT_SIMULATED,
             "%s: kernel %s: a cluster of several blocks is not simulated",
             trace_name(&s->trace), k->program->name);
    run(k, s, stream, arguments);
    return cudaSuccess;
}

static _Thread_local struct shape shapes[8], *popped;
static _Thread_local size_t shape_count;

EXPORTED unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                              size_t shared,
                                              cudaStream_t stream)
{
    struct shape *s = &shapes[shape_count++ % COUNT_OF(shapes)];
    *s = (struct shape){grid, block, shared, stream};
    take_trace(&s->trace);
    return 0;
}

EXPORTED cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block,
                                                size_t *shared,
                                                cudaStream_t *stream)
{
    if (!shape_count)
        return fail(cudaErrorInvalidConfiguration);
    popped = &shapes[--shape_count % COUNT_OF(shapes)];
    *grid = popped->grid, *block = popped->block, *shared = popped->shared,
    *stream = popped->stream;
    return cudaSuccess;
}

static cudaError_t launch_shaped(const void *stub, struct shape s,
                                 void **arguments)
{
    if (popped)
        s.trace = popped->trace;
    else
        take_trace(&s.trace);
    popped = NULL;
    return launch(stub, &s, arguments);
}

#define SHAPED \
    dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream
cudaError_t cudaLaunchKernel(const void *stub, SHAPED)
{
    return launch_shaped(stub, (struct shape){grid, block, shared, stream},
                         arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *stub, SHAPED)
{
    return launch_shaped(
        stub, (struct shape){grid, block, shared, stream, true}, arguments);
}

EXPORTED cudaError_t __cudaGetKernel(const void **handle, const void *stub)
{
    *handle = stub;
    return cudaSuccess;
}

EXPORTED cudaError_t __cudaLaunchKernel(const void *stub, SHAPED)
{
    return cudaLaunchKernel(stub, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *c, const void *stub,
                                void **arguments)
{
    struct shape s = {c->gridDim, c->blockDim, c->dynamicSmemBytes, c->stream};
    for (const cudaLaunchAttribute *a = c->attrs; a < c->attrs + c->numAttrs;
         a++) {
        s.cooperative |=
            a->id == cudaLaunchAttributeCooperative && a->val.cooperative;
        if (a->id == cudaLaunchAttributeClusterDimension &&
            a->val.clusterDim.x * a->val.clusterDim.y * a->val.clusterDim.z > 1)
            stop(NOT_SIMULATED,
                 "%s: a cluster of several blocks is not simulated",
                 trace_name(kept_trace()));
    }
    return launch_shaped(stub, s, arguments);
}
