// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"
#include <stdatomic.h>

struct cached {
    uint64_t line, came;
    uint32_t block;    // which brought it in
    uint32_t words;    // a bit for each that has been written
    uint8_t valid;     // a bit for each sector
    atomic_flag taken; // by one of the host's threads
};

static struct cached *take_line(struct cached *table, int bits, uint64_t line)
{
    uint64_t spread = (line >> bits) * 0x9e3779b97f4a7c15U >> 32;
    struct cached *c = &table[(line + spread) & ((1U << bits) - 1)];
    while (atomic_flag_test_and_set_explicit(&c->taken, memory_order_acquire))
        continue;
    return c;
}

static void give_line(struct cached *c)
{
    atomic_flag_clear_explicit(&c->taken, memory_order_release);
}

enum { L1_BITS = 13, L2_BITS = 21, MOST_MULTIPROCESSORS = 256 };
struct caches {
    struct l1 {
        _Atomic uint64_t count;
        struct cached lines[1 << L1_BITS];
    } l1s[MOST_MULTIPROCESSORS];
    struct cached l2[1 << L2_BITS], queues[1 << L2_BITS];
    _Atomic uint64_t l2_count;
};

unsigned missing_from_l1(const struct stopwatch *s, uint64_t line,
                         unsigned sectors)
{
    const struct block *b = s->block;
    struct l1 *l1 =
        &s->launch->caches->l1s[b->number % s->launch->card->multiprocessors];
    struct cached *c = take_line(l1->lines, L1_BITS, line);
    if (c->line != line || l1->count - c->came >= s->launch->l1_lines) {
        bool shared = c->line == line && c->block != (uint32_t)b->serial;
        l1->count += shared ? 1 : s->launch->resident;
        c->came = l1->count;
        c->line = line, c->block = b->serial, c->valid = 0;
    }
    unsigned missing = sectors & ~c->valid;
    c->valid |= sectors;
    give_line(c);
    return missing;
}

unsigned sectors_of(uint32_t words)
{
    unsigned sectors = 0;
    for (int s = 0; s < 4; s++, words >>= 8)
        sectors |= ((words & 255) != 0) << s;
    return sectors;
}

static unsigned in_pairs(unsigned sectors)
{
    return (sectors & 3 ? 3 : 0) | (sectors & 12 ? 12 : 0);
}

// Adds what the line as it stands costs the memory, or takes it away.
static void charge(struct tally *t, const struct cached *c, int sign)
{
    unsigned dirty = sectors_of(c->words);
    unsigned fetched = c->valid | (dirty & sectors_of(~c->words));
    t->of[MEMORY_LINES] += sign * (fetched != 0);
    t->of[MEMORY_LINES + 1] += sign * (dirty != 0);
    t->of[MEMORY_SECTORS] += sign * __builtin_popcount(fetched);
    t->of[MEMORY_SECTORS + 1] += sign * __builtin_popcount(dirty);
}

enum level visit_l2(const struct stopwatch *s, struct tally *t, uint64_t line,
                    unsigned read, uint32_t words_written)
{
    struct caches *all = s->launch->caches;
    struct cached *c = take_line(all->l2, L2_BITS, line);
    if (c->line != line || all->l2_count - c->came >= s->launch->l2_lines) {
        if (++s->share->fills % 64 ==
            0) // seldom, so that the threads seldom meet
            all->l2_count += 64;
        c->line = line, c->came = all->l2_count, c->words = c->valid = 0;
    }
    unsigned missing = read & ~c->valid & sectors_of(~c->words);
    if (missing || words_written & ~c->words) {
        charge(t, c, -1);
        c->valid |= in_pairs(missing), c->words |= words_written;
        charge(t, c, 1);
    }
    give_line(c);
    return missing ? IN_MEMORY : IN_L2;
}

void queue_atomics(const struct stopwatch *s, uint64_t line, double cycles)
{
    struct cached *c = take_line(s->launch->caches->queues, L2_BITS, line / 4);
    if (c->line != line / 4 || c->block != (uint32_t)s->block->launch->first)
        c->line = line / 4, c->block = s->block->launch->first, c->came = 0;
    c->came += (uint64_t)(10 * cycles + 0.5);
    s->share->hottest = MAX(s->share->hottest, (double)c->came / 10);
    give_line(c);
}

struct caches *new_caches(void)
{
    return reserve(sizeof(struct caches));
}

void empty_caches(const struct totals *launch)
{
    launch->caches->l2_count += launch->l2_lines;
    for (int i = 0; i < launch->card->multiprocessors; i++)
        launch->caches->l1s[i].count += 1 << L1_BITS;
}
