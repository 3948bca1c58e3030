// Tangled from chapters/92-simulator.nw; edit that file.
// Global and shared buffers, and the check of every access.
#include "simulator/machine.h"
#include <list>
#include <string.h>
#include <sys/mman.h>

extern char __executable_start, _end; // the linker's bounds of the program

namespace sim
{
constexpr size_t MARGIN = 1 << 26;
static std::list<Buffer> buffers;

char *map_memory(size_t bytes)
{
    void *p = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (p == MAP_FAILED)
        die(BAD_INPUT, "the simulator cannot map %zu bytes", bytes);
    return (char *)p;
}

Buffer &new_buffer(size_t bytes)
{
    char *base = map_memory(bytes + 2 * MARGIN) + MARGIN;
    memset(base, 0xff, bytes);
    return buffers.emplace_front(Buffer{base, bytes, nullptr, nullptr, 0, {}});
}

Buffer *buffer_near(const void *p)
{
    for (auto b = buffers.begin(); b != buffers.end(); ++b)
        if ((uintptr_t)p - (uintptr_t)b->base + MARGIN <
            b->bytes + 2 * MARGIN) {
            buffers.splice(buffers.begin(), buffers, b);
            return &buffers.front();
        }
    return nullptr;
}

void free_buffer(const Buffer &buffer)
{
    mprotect(buffer.base - MARGIN, buffer.bytes + 2 * MARGIN, PROT_NONE);
    madvise(buffer.base, buffer.bytes, MADV_DONTNEED);
    buffers.remove_if([&](const Buffer &b) { return &b == &buffer; });
}

void access(const void *p, size_t bytes, size_t alignment, Kind kind,
            Address from)
{
    if (!running || !running->watched ||
        (uintptr_t)p - (uintptr_t)running->stack < STACK_BYTES ||
        (p >= &__executable_start && p < &_end))
        return;
    Buffer *buffer = buffer_near(p);
    // refuse an access that is outside its buffer, or misaligned
    if (!buffer)
        fault(from, "%s outside any buffer, in host or freed memory",
              verb(kind));
    ptrdiff_t offset = (const char *)p - buffer->base;
    if (offset < 0 || offset + bytes > buffer->bytes)
        fault(from, "%s of %zu bytes at offset %td is outside %s, of %zu bytes",
              verb(kind), bytes, offset, name_of(*buffer).c_str(),
              buffer->bytes);
    if (offset % alignment)
        fault(from, "%s of %zu bytes at offset %td in %s is misaligned",
              verb(kind), bytes, offset, name_of(*buffer).c_str());
    if (counting) {
        running->request = {(uintptr_t)p, bytes, kind, buffer->name != nullptr};
        pause(READY);
        running->request = {};
    }
    if (kind != LOAD)
        locate(running->last_store);
    if (buffer->name)
        check_race(*buffer, offset, bytes, kind, from);
}

void copy_vector(void *to, const void *source, size_t bytes, Address from)
{
    access(source, bytes, bytes, LOAD, from);
    access(to, bytes, bytes, STORE, from);
    memmove(to, source, bytes);
}

void begin_atomic(const void *p, size_t bytes, Address from)
{
    give_way();
    access(p, bytes, bytes, ATOMIC, from);
    running->watched = false;
}

static uint64_t block_serial;
static size_t shared_in_use;

void check_shared_size(size_t bytes, bool dynamic_only)
{
    size_t most = shared_limit(launched.shape.kernel, dynamic_only);
    if (bytes > most)
        fault(launched.shape.from,
              "a block needs %zu bytes of shared memory; "
              "the most is %zu",
              bytes, most);
}

void begin_shared_memory()
{
    block_serial++;
    shared_in_use = 0;
    order_block();
}

void *shared(const void *site, const char *name, size_t bytes)
{
    auto same = [&](const Buffer &b) {
        return b.site == site && b.bytes == bytes;
    };
    auto found = std::find_if(buffers.begin(), buffers.end(), same);
    Buffer &b = found != buffers.end() ? *found : new_buffer(bytes);
    if (b.block != block_serial) {
        check_shared_size(shared_in_use += bytes, false);
        b.name = name, b.site = site, b.block = block_serial;
        b.cells.resize(bytes);
        memset(b.base, 0xff, bytes);
    }
    return b.base;
}

void *dynamic_shared()
{
    return shared(&launched, "(dynamic)", launched.shape.shared);
}
} // namespace sim
