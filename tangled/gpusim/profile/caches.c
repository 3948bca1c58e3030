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
static struct l1 {
    _Atomic uint64_t count;
    struct cached lines[1 << L1_BITS];
} * l1s;

unsigned missing_from_l1(const struct block *b, uint64_t line, unsigned sectors)
{
    struct l1 *l1 = &l1s[b->number % settings.card.multiprocessors];
    struct cached *c = take_line(l1->lines, L1_BITS, line);
    if (c->line != line || l1->count - c->came >= running.l1_lines) {
        bool shared = c->line == line && c->block != (uint32_t)b->serial;
        l1->count += shared ? 1 : running.resident;
        c->came = l1->count;
        c->line = line, c->block = b->serial, c->valid = 0;
    }
    unsigned missing = sectors & ~c->valid;
    c->valid |= sectors;
    give_line(c);
    return missing;
}

static struct cached *l2, *queues;
static _Atomic uint64_t l2_count;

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

enum level visit_l2(struct worker *me, struct tally *t, uint64_t line,
                    unsigned read, uint32_t words_written)
{
    struct cached *c = take_line(l2, L2_BITS, line);
    if (c->line != line || l2_count - c->came >= running.l2_lines) {
        if (++me->fills % 64 == 0) // seldom, so that the threads seldom meet
            l2_count += 64;
        c->line = line, c->came = l2_count, c->words = c->valid = 0;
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

void queue_atomics(struct worker *me, uint64_t line, double cycles)
{
    struct cached *c = take_line(queues, L2_BITS, line / 4);
    if (c->line != line / 4 || c->block != (uint32_t)running.number)
        c->line = line / 4, c->block = running.number, c->came = 0;
    c->came += (uint64_t)(10 * cycles + 0.5);
    me->hottest = MAX(me->hottest, (double)c->came / 10);
    give_line(c);
}

void empty_caches(void)
{
    if (!l2) {
        l1s = reserve(MOST_MULTIPROCESSORS * sizeof *l1s);
        l2 = reserve(sizeof *l2 << L2_BITS);
        queues = reserve(sizeof *queues << L2_BITS);
    }
    l2_count += running.l2_lines;
    for (int i = 0; i < settings.card.multiprocessors; i++)
        l1s[i].count += 1 << L1_BITS;
}
