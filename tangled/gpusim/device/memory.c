// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/memory.h"
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define ARENA 0x200000000000ULL
enum { MARGIN = 1 << 22, MOST_BUFFERS = 1 << 22, MOST_BORROWED = 4096 };

struct allocation {
    struct buffer buffer;
    int owner;
};

struct memory { // its lists never move, since workers read them with no lock
    struct buffer **buffers, *borrowed[MOST_BORROWED];
    _Atomic size_t count, borrowed_count;
    uint64_t next;
    size_t in_use, most;
};

int owner_of(const struct buffer *b)
{
    return ((const struct allocation *)b)->owner;
}

static size_t machine_bytes(void)
{
    struct rlimit limit;
    size_t most =
        (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        most = MIN(most, limit.rlim_cur);
    char line[32] = "";
    FILE *group = fopen("/sys/fs/cgroup/memory.max", "r");
    if (group && fgets(line, sizeof line, group) && strtoull(line, NULL, 10))
        most = MIN(most, strtoull(line, NULL, 10));
    if (group)
        fclose(group);
    return most / 10 * 9;
}

struct memory *new_memory(void)
{
    struct memory *m = zeroed(1, sizeof *m);
    m->buffers = reserve(MOST_BUFFERS * sizeof(void *));
    m->next = ARENA, m->most = machine_bytes();
    return m;
}

static int multiple(const struct settings *s)
{
    return s->off[GLOBAL_RACES] && s->off[STREAM_RACES] ? 2 : 5;
}

size_t bytes_to_spare(const struct device *d)
{
    return d->memory->most / multiple(&d->settings) - d->memory->in_use;
}

static void require_room(const struct device *d, const struct buffer *b)
{
    int times = multiple(&d->settings);
    if (b->bytes > bytes_to_spare(d))
        stop(d->settings.embedded ? BAD_USAGE : NOT_SIMULATED,
             "%s: the program is too large for this machine: it allocates %.3g "
             "GB, the simulator may need %d times that, and %.3g GB can be "
             "had\nuse a smaller size%s",
             b->made ? trace_name(b->made) : "gpusim",
             1e-9 * ((double)d->memory->in_use + (double)b->bytes), times,
             1e-9 * (double)d->memory->most,
             times > 2 ? ", or --no-check races, which needs 2 times" : "");
}

void give_storage(struct device *d, struct buffer *b)
{
    require_room(d, b);
    if (!host_can_reach(b) && !b->borrowed)
        b->data = reserve(b->bytes);
    else if (!b->borrowed)
        b->data =
            mmap(as_pointer(b->base), MAX(b->bytes, 1), PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (host_can_reach(b) && (uintptr_t)b->data != b->base)
        stop(NOT_SIMULATED, "gpusim: %zu bytes cannot be mapped for the host",
             b->bytes);
    if (!host_can_reach(b) && !b->borrowed && b->kind != SYMBOL)
        memset(b->data, 0xff, b->bytes);
    b->gone = false, b->freed = NULL;
    d->memory->in_use += b->bytes;
    d->gpus[owner_of(b)].in_use += b->kind == PINNED ? 0 : b->bytes;
    TELL(d->observers, allocated, b);
}

static struct buffer *describe(int gpu, struct buffer b)
{
    b.gpu = host_can_reach(&b) ? -1 : gpu;
    return copy_of(&(struct allocation){b, gpu}, sizeof(struct allocation));
}

static struct buffer *place(struct device *d, int gpu, struct buffer wanted)
{
    struct memory *m = d->memory;
    if (m->count == MOST_BUFFERS || m->next > 2 * ARENA + ARENA / 2)
        stop(NOT_SIMULATED,
             "gpusim: the simulator has used up its addresses, after %zu "
             "allocations",
             (size_t)m->count);
    wanted.base = m->next + MARGIN;
    struct buffer *b = describe(gpu, wanted);
    give_storage(d, b);
    m->next = ROUND_UP(b->base + b->bytes, MARGIN) + MARGIN;
    m->buffers[m->count] = b;
    m->count++;
    return b;
}

struct buffer *new_buffer(struct device *d, int gpu, enum kind kind,
                          size_t bytes, const struct trace *made)
{
    return place(d, gpu, (struct buffer){0, bytes, .kind = kind, .made = made});
}

struct buffer *alias_buffer(struct device *d, int gpu, void *host, size_t bytes,
                            const struct trace *made)
{
    return place(d, gpu,
                 (struct buffer){0, bytes, host, DEVICE, .borrowed = true,
                                 .made = made});
}

struct buffer *borrow_buffer(struct device *d, int gpu, void *host,
                             size_t bytes, const struct trace *made)
{
    struct memory *m = d->memory;
    size_t i = 0;
    while (i < m->borrowed_count && !m->borrowed[i]->gone)
        i++;
    if (i == MOST_BORROWED)
        stop(NOT_SIMULATED,
             "%s: more than %d registered ranges are not simulated",
             trace_name(made), MOST_BORROWED);
    m->borrowed[i] =
        describe(gpu, (struct buffer){(uintptr_t)host, bytes, host, PINNED,
                                      .borrowed = true, .made = made});
    give_storage(d, m->borrowed[i]);
    m->borrowed_count += i == m->borrowed_count;
    return m->borrowed[i];
}

void release_buffer(struct device *d, struct buffer *b,
                    const struct trace *freed)
{
    TELL(d->observers, released, b);
    b->gone = true, b->freed = freed, d->version++;
    d->memory->in_use -= b->bytes;
    d->gpus[owner_of(b)].in_use -= b->kind == PINNED ? 0 : b->bytes;
    if (!host_can_reach(b) && !b->borrowed)
        unreserve(b->data, b->bytes);
    else if (!b->borrowed)
        munmap(b->data, MAX(b->bytes, 1));
}

void release_all(struct device *d, int gpu, const struct trace *trace)
{
    struct buffer *b;
    for (size_t i = 0; (b = nth_buffer(d, i)); i++)
        if (!b->gone && owner_of(b) == gpu && (b->made || b->kind != MANAGED))
            release_buffer(d, b, trace), b->reset = true;
}

struct buffer *nth_buffer(const struct device *d, size_t n)
{
    const struct memory *m = d->memory;
    return n < m->count                       ? m->buffers[n]
           : n - m->count < m->borrowed_count ? m->borrowed[n - m->count]
                                              : NULL;
}

struct buffer *buffer_near(const struct device *d, uint64_t address)
{
    const struct memory *m = d->memory;
    size_t low = 0, high = m->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        struct buffer *b = m->buffers[middle];
        if (address < b->base - MARGIN)
            high = middle;
        else if (address >= ROUND_UP(b->base + b->bytes, MARGIN) + MARGIN)
            low = middle + 1;
        else
            return b;
    }
    for (size_t i = 0; i < m->borrowed_count; i++)
        if (!m->borrowed[i]->gone &&
            address - m->borrowed[i]->base < m->borrowed[i]->bytes)
            return m->borrowed[i];
    return NULL;
}
