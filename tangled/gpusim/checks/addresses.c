// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"
#include <sys/mman.h>

static const char overflow[] =
    "look for an index that is negative or has overflowed: an int holds less "
    "than 2^31, so compute a large index in size_t";

static _Noreturn void in_no_buffer(AT_LANE, const char *what, uint64_t address)
{
    if (address < 1 << 20)
        fault(w, in, lane,
              "%s through a null pointer, outside any buffer\nwas the pointer "
              "given its memory by cudaMalloc, and did that succeed?",
              what);
    if (mincore(as_pointer(address & ~4095ULL), 1, &(unsigned char){0}) == 0)
        fault(
            w, in, lane,
            "%s at 0x%jx is outside any buffer: it is a host pointer\ncopy the "
            "data to memory from cudaMalloc, or use cudaMallocManaged; a "
            "pointer inside a structure needs the same",
            what, (uintmax_t)address);
    fault(w, in, lane, "%s at 0x%jx is far outside any buffer\n%s", what,
          (uintmax_t)address, overflow);
}

static const char *cure(const struct buffer *b, int64_t offset)
{
    if (b->kind == SHARED_ARRAY && same(b->name, "(dynamic)") && offset >= 0)
        return "its size in bytes is the third number of the launch";
    if (offset < -(1 << 16))
        return overflow;
    if (offset < 0)
        return "the index is negative: test it against zero too";
    return b->made ? "test the index against the length, and give the "
                     "allocation its size in bytes, not in elements"
                   : "test the index against the length";
}

static void strayed(OBSERVER, AT_LANE, const struct request *r,
                    const struct buffer *b, int64_t offset)
{
    if (IS_OFF(ADDRESSES))
        return;
    const char *what = text("%s of %u byte%s", verb(r->use), r->bytes,
                            r->bytes > 1 ? "s" : "");
    if (!b)
        in_no_buffer(w, in, lane, what, r->address[lane]);
    if (b->gone)
        fault(w, in, lane, "%s in %s that has been freed%s\n%s", what,
              name_of(b), history_of(b),
              b->reset
                  ? "cudaDeviceReset frees everything: allocate again after it"
                  : "free a buffer only after its last use");
    if (is_global(b) && b->gpu >= 0 && !(w->launch->gpus >> b->gpu & 1))
        fault(
            w, in, lane,
            "%s in %s of device %d, and the kernel runs on device %d%s\ncopy "
            "it "
            "with cudaMemcpyPeer, or call cudaDeviceEnablePeerAccess; or is a "
            "cudaSetDevice missing?",
            what, name_of(b), b->gpu, work_of(w->launch)->gpu, history_of(b));
    offset = is_global(b) ? offset : (int32_t)offset;
    fault(w, in, lane, "%s at offset %jd is outside %s, of %zu bytes%s\n%s",
          what, (intmax_t)offset, name_of(b), b->bytes, history_of(b),
          cure(b, offset));
}

static void misaligned(OBSERVER, AT_LANE, const char *what,
                       const struct buffer *b, unsigned alignment)
{
    if (IS_OFF(ALIGNMENT))
        return;
    if (!b)
        fault(w, in, lane, "%s is misaligned\nit must be a multiple of %u",
              what, alignment);
    fault(
        w, in, lane,
        "%s is misaligned%s\nthe address must be a multiple of %u: cast only a "
        "pointer that is, or use narrower accesses",
        what, history_of(b), alignment);
}

void check_addresses(struct device *d)
{
    add_monitor(
        d, sizeof(struct monitor),
        (struct monitor){{.strayed = strayed, .misaligned = misaligned}});
}
