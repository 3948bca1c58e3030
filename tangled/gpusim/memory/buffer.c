// Tangled from the chapter sim-memory; edit that.
#include "gpusim/memory/buffer.h"
#include "gpusim/memory/order.h"
#include "gpusim/memory/unset.h"
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define ARENA 0x200000000000ULL
enum { MARGIN = 1 << 22, MOST_BUFFERS = 1 << 22, MOST_BORROWED = 4096 };

static struct buffer **buffers, *borrowed[MOST_BORROWED];
static _Atomic size_t count, borrowed_count;
static size_t in_use;

static bool watched(const struct buffer *b)
{
    if (b->kind == SHARED_ARRAY)
        return !settings.off[SHARED_RACES] && !same(b->name, RESERVED_SHARED);
    return !settings.off[GLOBAL_RACES] || !settings.off[STREAM_RACES];
}

static void *storage(size_t bytes)
{
    char *memory = zeroed(bytes, 1);
    size_t huge = 2 << 20, skip = -(uintptr_t)memory % huge;
    if (bytes > 2 * huge)
        madvise(memory + skip, bytes - skip, MADV_HUGEPAGE);
    return memory;
}

void give_storage(struct buffer *b)
{
    if (!host_can_reach(b))
        b->data = storage(b->bytes);
    b->state = storage(b->bytes);
    if (watched(b))
        b->cells = storage((b->bytes / 4 + 2) * sizeof *b->cells);
    if (watched(b) && b->base % 4 == 0)
        b->marks = storage(b->bytes / 4 + 2);
}

void unmark(struct buffer *b)
{
    if (b->marks && !b->gone)
        memset(b->marks, 0, b->bytes / 4 + 2);
}

void unmark_all(void)
{
    for (size_t i = 0; i < count; i++)
        unmark(buffers[i]);
    for (size_t i = 0; i < borrowed_count; i++)
        unmark(borrowed[i]);
}

void make_fresh(struct buffer *b)
{
    bool zero = b->kind == SYMBOL || host_can_reach(b) ||
                (b->kind == SHARED_ARRAY && same(b->name, RESERVED_SHARED));
    if (!host_can_reach(b))
        memset(b->data, zero ? 0 : 0xff, b->bytes);
    memset(b->state, zero || settings.off[UNINITIALISED] ? SET : NEVER_WRITTEN,
           b->bytes);
}

void drop_storage(struct buffer *b)
{
    if (!host_can_reach(b))
        free(b->data);
    else if (!b->borrowed)
        munmap(b->data, b->bytes);
    free(b->state), free(b->cells), free(b->marks), free(b->pages);
    b->pages = NULL;
}

static size_t machine_bytes(void)
{
    static size_t most;
    if (most)
        return most;
    struct rlimit limit;
    most = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        most = MIN(most, limit.rlim_cur);
    char line[32] = "";
    FILE *group = fopen("/sys/fs/cgroup/memory.max", "r");
    if (group && fgets(line, sizeof line, group) && strtoull(line, NULL, 10))
        most = MIN(most, strtoull(line, NULL, 10));
    if (group)
        fclose(group);
    return most = most / 10 * 9;
}

static int multiple(void)
{
    return watched(&(struct buffer){0}) ? 3 + sizeof(struct cell) / 4 : 2;
}

size_t bytes_in_use(void)
{
    return in_use;
}

size_t bytes_to_spare(void)
{
    return machine_bytes() / multiple() - in_use;
}

static struct buffer *start_buffer(enum kind kind, size_t bytes,
                                   const struct trace *made)
{
    if (bytes > bytes_to_spare())
        stop(one_line ? BAD_USAGE : NOT_SIMULATED,
             "%s: the program is too large for this machine: it allocates %.3g "
             "GB, "
             "the simulator may need %d times that, and %.3g GB can be had\n"
             "use a smaller size%s",
             made ? trace_name(made) : "gpusim",
             1e-9 * ((double)in_use + (double)bytes), multiple(),
             1e-9 * (double)machine_bytes(),
             multiple() > 2 ? ", or --no-check races, which needs 2 times"
                            : "");
    struct buffer *b = zeroed(1, sizeof *b);
    *b = (struct buffer){.kind = kind, .bytes = bytes, .made = made};
    in_use += bytes;
    return b;
}

struct buffer *new_buffer(enum kind kind, size_t bytes,
                          const struct trace *made)
{
    static uint64_t next = ARENA;
    if (count == MOST_BUFFERS || next > 2 * ARENA + ARENA / 2)
        stop(NOT_SIMULATED,
             "gpusim: the simulator has used up its addresses, "
             "after %zu allocations",
             (size_t)count);
    struct buffer *b = start_buffer(kind, bytes, made);
    b->base = next + MARGIN;
    next = ROUND_UP(b->base + bytes, MARGIN) + MARGIN;
    if (host_can_reach(b)) {
        b->data =
            mmap(as_pointer(b->base), MAX(bytes, 1), PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        if ((uintptr_t)b->data != b->base)
            stop(NOT_SIMULATED,
                 "gpusim: %zu bytes cannot be mapped for the host", bytes);
    }
    give_storage(b);
    make_fresh(b);
    buffers = buffers ? buffers : reserve(MOST_BUFFERS * sizeof(void *));
    buffers[count] = b;
    count++;
    return b;
}

struct buffer *borrow_buffer(void *memory, size_t bytes,
                             const struct trace *made)
{
    size_t i = 0;
    while (i < borrowed_count && !borrowed[i]->gone)
        i++;
    if (i == MOST_BORROWED)
        stop(NOT_SIMULATED,
             "%s: more than %d registered ranges are not simulated",
             trace_name(made), MOST_BORROWED);
    struct buffer *b = borrowed[i] = start_buffer(PINNED, bytes, made);
    b->base = (uintptr_t)memory, b->data = memory, b->borrowed = true;
    give_storage(b);
    make_fresh(b);
    borrowed_count += i == borrowed_count;
    return b;
}

void free_buffer(struct buffer *b, const struct trace *freed)
{
    b->gone = true, b->freed = freed;
    in_use -= b->bytes;
    drop_storage(b);
}

struct buffer *buffer_near(uint64_t address)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        struct buffer *b = buffers[middle];
        if (address < b->base - MARGIN)
            high = middle;
        else if (address >= ROUND_UP(b->base + b->bytes, MARGIN) + MARGIN)
            low = middle + 1;
        else
            return b;
    }
    for (size_t i = 0; i < borrowed_count; i++)
        if (!borrowed[i]->gone &&
            address - borrowed[i]->base < borrowed[i]->bytes)
            return borrowed[i];
    return NULL;
}

char *name_of(const struct buffer *b)
{
    static const char *const kinds[] = {"a global buffer",
                                        "a managed buffer",
                                        "a pinned buffer",
                                        "a buffer from malloc",
                                        "variable ",
                                        "shared array ",
                                        "the thread's local arrays",
                                        "the kernel's parameters"};
    bool named = b->name && b->kind != HEAP;
    return text("%s%s",
                named && b->kind == MANAGED ? "variable " : kinds[b->kind],
                named ? plain_name(b->name) : "");
}

char *history_of(const struct buffer *b)
{
    if (b->kind == HEAP)
        return text("\nthe buffer was allocated at %s", b->name);
    if (!b->made)
        return text("%s", "");
    const char *caller = line_in(b->made, 1);
    return text("\nthe buffer was allocated at %s%s%s%s%s", trace_name(b->made),
                caller ? ", called from " : "", caller ? caller : "",
                b->freed ? ", and freed at " : "",
                b->freed ? trace_name(b->freed) : "");
}
