// Tangled from the chapter sim-runtime; edit that.
#include "gpusim/memory/unset.h"
#include "gpusim/runtime/runtime.h"

struct end {
    const void *start;
    size_t pitch,
        rows; // the bytes from row to row; the rows from slice to slice
    bool on_device;
    struct buffer *buffer;
};

struct transfer {
    const char *name;
    struct end to, from; // a fill has no `from`
    struct cudaExtent size;
    bool fills, waits;
    int byte;
    cudaStream_t stream;
};

static cudaError_t check_end(const struct transfer *t, struct end *e,
                             const char *which)
{
    struct cudaExtent n = t->size;
    struct buffer *b = e->buffer = buffer_near((uintptr_t)e->start);
    size_t span = ((n.depth - 1) * e->rows + n.height - 1) * e->pitch + n.width;
    uint64_t offset = b ? (uintptr_t)e->start - b->base : 0;
    if (n.height * n.depth > 1 && n.width > e->pitch)
        return misuse(cudaErrorInvalidPitchValue, NULL,
                      "the rows of %s are %zu bytes long, and "
                      "run outside its %s's pitch of %zu\nboth are in bytes",
                      t->name, n.width, which, e->pitch);
    if (!e->start || (!b && e->on_device))
        return misuse(
            cudaErrorInvalidValue, NULL, "the %s of %s is %s\n%s", which,
            t->name,
            e->start ? "a host pointer, where a device pointer was expected"
                     : "a null pointer",
            t->fills || !e->start ? "give it memory from cudaMalloc"
                                  : "the destination comes first, then the "
                                    "source; check the direction too");
    if (b && b->gone)
        return misuse(cudaErrorInvalidValue, NULL,
                      "the %s of %s is %s that has been freed%s\n"
                      "free a buffer only after its last use",
                      which, t->name, name_of(b), history_of(b));
    if (b && (offset > b->bytes || span > b->bytes - offset))
        return misuse(cudaErrorInvalidValue, NULL,
                      "%s of %zu bytes at offset %jd runs outside its "
                      "%s, %s of %zu bytes%s\ngive the allocation and the copy "
                      "the same size, in bytes",
                      t->name, span, (intmax_t)offset, which, name_of(b),
                      b->bytes, history_of(b));
    return cudaSuccess;
}

static void inspect(const struct transfer *t, const struct work *work,
                    uint64_t offset)
{
    static bool warned;
    static const uint8_t gap[16] = {NEVER_WRITTEN};
    const struct buffer *b = t->from.buffer;
    const uint8_t *state = b->state + offset;
    size_t bytes = t->size.width;
    uint8_t any = 0, all = SET;
    for (size_t i = 0; i < bytes; i++)
        any |= state[i], all &= state[i];
    for (size_t i = 0; any > SET && i < bytes; i++)
        if (is_spoiled(state[i]))
            blame(state[i],
                  text("reaches the host at %s", trace_name(&work->trace)));
    const uint8_t *hole =
        all || warned ? NULL
                      : memmem(state, bytes, gap, MIN(bytes, sizeof gap));
    bool nothing = !any && a_kernel_has_run && !memchr(b->state, SET, b->bytes);
    if (nothing && !one_line)
        stop(FAULTY,
             "%s: %s brings the host %s that is wholly uninitialised%s\ncheck "
             "that the "
             "kernel was given this buffer, and stores its results",
             trace_name(&work->trace), t->name, name_of(b), history_of(b));
    if (hole && a_kernel_has_run && !one_line) {
        warned = true;
        say("gpusim: warning: %s at %s brings the host bytes that nothing has "
            "written, from offset "
            "%td of %s%s\nif the program reads them, see that the grid covers "
            "every element",
            t->name, trace_name(&work->trace), hole - b->state, name_of(b),
            history_of(b));
    }
}

static void move_row(const struct transfer *t, const struct work *work,
                     uint64_t to, uint64_t from)
{
    struct buffer *a = t->from.buffer, *b = t->to.buffer;
    size_t bytes = t->size.width;
    bool stamp = !t->waits && (work->stream || bytes < 16 << 20);
    if (a)
        note_copy(work, a, from -= a->base, bytes, LOAD,
                  stamp || (!t->waits && a->pages));
    if (b)
        note_copy(work, b, to -= b->base, bytes, STORE,
                  stamp || (!t->waits && b->pages));
    char *data = b ? b->data + to : as_pointer(to);
    bool for_host = !b || host_can_reach(b);
    if (a && for_host)
        inspect(t, work, from);
    if (t->fills)
        memset(data, t->byte, bytes);
    else
        memmove(data, a ? a->data + from : as_pointer(from), bytes);
    if (!for_host && a)
        memmove(b->state + to, a->state + from, bytes);
    else if (!for_host)
        memset(b->state + to, SET, bytes);
}

static cudaError_t transfer(struct transfer t)
{
    CALL;
    cudaStream_t s = stream_for(t.stream);
    if (!s)
        return fail(cudaErrorInvalidResourceHandle);
    cudaError_t error = device_error();
    if (error || !t.size.width || !t.size.height || !t.size.depth ||
        (error = check_end(&t, &t.to, "destination")) ||
        (!t.fills && (error = check_end(&t, &t.from, "source"))))
        return error;
    const struct buffer *a = t.from.buffer, *b = t.to.buffer;
    bool within =
        b && !host_can_reach(b) && (t.fills || (a && !host_can_reach(a)));
    t.waits = !b || (!ends(t.name, "Async") && !within);
    const struct work *work = begin_work(&s->view, s->number, 1, t.name);
    s->view.bytes += t.fills ? 0 : t.size.width * t.size.height * t.size.depth;
    for (size_t z = 0; z < t.size.depth; z++)
        for (size_t y = 0; y < t.size.height; y++)
            move_row(&t, work,
                     (uintptr_t)t.to.start + (z * t.to.rows + y) * t.to.pitch,
                     (uintptr_t)t.from.start +
                         (z * t.from.rows + y) * t.from.pitch);
    if (t.waits)
        wait_for(s);
    return cudaSuccess;
}

cudaError_t copy_box(const char *name, struct cudaPitchedPtr to,
                     struct cudaPitchedPtr from, struct cudaExtent size,
                     enum cudaMemcpyKind kind, cudaStream_t stream)
{
    bool within = kind == cudaMemcpyDeviceToDevice;
    if ((unsigned)kind > cudaMemcpyDefault)
        return fail(cudaErrorInvalidMemcpyDirection);
    return transfer((struct transfer){
        name,
        {to.ptr, to.pitch, to.ysize, within || kind == cudaMemcpyHostToDevice},
        {from.ptr, from.pitch, from.ysize,
         within || kind == cudaMemcpyDeviceToHost},
        size,
        .stream = stream});
}

cudaError_t fill_box(const char *name, struct cudaPitchedPtr to, int byte,
                     struct cudaExtent size, cudaStream_t stream)
{
    return transfer((struct transfer){name,
                                      {to.ptr, to.pitch, to.ysize, true},
                                      .size = size,
                                      .fills = true,
                                      .byte = byte,
                                      .stream = stream});
}
