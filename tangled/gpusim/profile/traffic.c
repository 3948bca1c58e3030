// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/profile.h"

static const double waits[LEVELS] = {L1_WAIT, L2_WAIT, MEMORY_WAIT};

struct wanted {
    uint64_t line;
    uint32_t words, repeats; // the latter: lanes that came to a wanted word
    uint8_t lanes_at[32];    // for each word; only for atomics
};

static int sort_into_lines(struct wanted *lines, const struct request *r,
                           lanes mask)
{
    uint32_t one = (1U << (r->bytes + 3) / 4) - 1;
    uint64_t highest = 0;
    int count = 0;
    EACH_LANE (l, mask) {
        uint64_t line = r->address[l] / LINE_BYTES;
        unsigned word = r->address[l] / 4 % 32;
        int i = line > highest ? 0 : count;
        while (i > 0 && lines[i - 1].line != line)
            i--;
        if (i == 0)
            lines[count++] = (struct wanted){line}, i = count;
        highest = MAX(highest, line);
        lines[i - 1].repeats += lines[i - 1].words >> word & 1;
        lines[i - 1].words |= one << word;
        lines[i - 1].lanes_at[word]++;
    }
    return count;
}

// The fewest units that could hold all the different bytes that are wanted.
static unsigned fewest(const struct request *r, lanes mask, unsigned unit)
{
    unsigned different = 0;
    uint64_t highest = 0;
    EACH_LANE (l, mask) {
        bool seen = false;
        for (unsigned i = l; r->address[l] <= highest && !seen && i-- > 0;)
            seen = mask >> i & 1 && r->address[i] == r->address[l];
        different += !seen, highest = MAX(highest, r->address[l]);
    }
    return (different * r->bytes + unit - 1) / unit;
}

static double move_global(struct stopwatch *s, struct tally *t,
                          const struct request *r, lanes mask)
{
    struct wanted lines[32];
    int count = sort_into_lines(lines, r, mask), stores = r->use > UPDATE;
    bool cached = r->use == LOAD && !s->launch->costs[s->now].past_l1;
    enum level deepest = IN_L1;
    t->of[REQUESTS + stores]++;
    t->of[FEWEST_SECTORS + stores] += fewest(r, mask, 32);
    if (cached ||
        !begins(s->in->text, "cp.")) // or it goes straight to the banks
        t->of[L1_PIPE] += 4 * count;
    for (const struct wanted *x = lines; x < lines + count; x++) {
        unsigned sectors = sectors_of(x->words);
        t->of[SECTORS + stores] += __builtin_popcount(sectors);
        if (cached && !(sectors = missing_from_l1(s, x->line, sectors)))
            continue;
        t->of[L2_LINES + stores]++;
        t->of[L2_SECTORS + stores] += __builtin_popcount(sectors);
        enum level found = visit_l2(s, t, x->line, stores ? 0 : sectors,
                                    stores ? x->words : 0);
        deepest = MAX(deepest, found);
    }
    return waits[deepest] + 2 * (count - 1);
}

static bool is_combined(const struct instruction *in, const struct wanted *x,
                        int count)
{
    return count == 1 && __builtin_popcount(x->words) == 1 &&
           in->type[0]->family != 'f' && !has(in, "cas") && !has(in, "exch");
}

static double update_global(struct stopwatch *s, struct tally *t,
                            const struct request *r, lanes mask)
{
    struct wanted lines[32];
    int count = sort_into_lines(lines, r, mask);
    const struct instruction *in = s->in;
    bool combined = is_combined(in, lines, count);
    enum level deepest = IN_L2;
    t->of[L1_PIPE] += 4 * count;
    for (const struct wanted *x = lines; x < lines + count; x++) {
        // count the line's turns, and the most on one_word
        unsigned turns = 0, one_word = 0;
        for (const uint8_t *at = x->lanes_at; at < x->lanes_at + 32; at += 8) {
            unsigned most = 0;
            for (int word = 0; word < 8; word++)
                most = MAX(most, at[word]);
            turns += combined ? most > 0 : most, one_word = MAX(one_word, most);
        }
        t->of[COLLISIONS] += x->repeats, t->of[ATOMIC_TURNS] += turns;
        double floats = in->type[0]->family == 'f' ? FLOAT_TURN * one_word : 0;
        queue_atomics(s, x->line, MAX(QUEUE_TURN * turns, floats));
        enum level found =
            visit_l2(s, t, x->line, sectors_of(x->words), x->words);
        deepest = MAX(deepest, found);
    }
    return waits[deepest];
}

static double move_shared(struct stopwatch *s, struct tally *t,
                          const struct request *r, lanes mask)
{
    int stores = r->use > UPDATE;
    double wavefronts = wavefronts_of(r, mask);
    t->of[WAVEFRONTS + stores] += wavefronts;
    t->of[FEWEST_WAVEFRONTS + stores] +=
        MAX(fewest(r, mask, 128), r->bytes > 8 ? MIN(wavefronts, 2) : 1);
    uint64_t offset = s->in->op[1].offset, astray = 0;
    if (s->launch->costs[s->now].merges) {
        struct request wide = *r;
        wide.bytes = 16;
        EACH_LANE (l, mask)
            astray |= (wide.address[l] -= offset % 16) % 16;
        if (!astray)
            wavefronts = wavefronts_of(&wide, mask) / 4.0, t->of[ISSUE] -= 0.75;
    }
    t->of[L1_PIPE] += 4 * wavefronts;
    return SHARED_WAIT + 2 * MAX(wavefronts - 1, 0);
}

static double update_shared(struct stopwatch *s, struct tally *t,
                            const struct request *r, lanes mask)
{
    const struct instruction *in = s->in;
    struct wanted lines[32];
    int count = sort_into_lines(lines, r, mask);
    unsigned same_word = 1, same_bank = 1;
    for (int bank = 0; bank < 32; bank++) {
        unsigned all = 0;
        for (const struct wanted *x = lines; x < lines + count; x++)
            all += x->lanes_at[bank],
                same_word = MAX(same_word, x->lanes_at[bank]);
        same_bank = MAX(same_bank, all);
    }
    for (const struct wanted *x = lines; x < lines + count; x++)
        t->of[COLLISIONS] += x->repeats;
    bool loops = in->type[0]->family == 'f' || r->bytes > 4;
    // the cycles of the banks, and the rounds of the loop
    double rounds = loops ? same_word : 0;
    double cycles = is_combined(in, lines, count) ? 1 : same_bank;
    if (loops)
        cycles = SWAP_CYCLES * same_bank + RETRY_CYCLES * rounds * rounds;
    t->of[SHARED_ATOMIC_CYCLES] += cycles;
    return rounds * (2 * SHARED_WAIT + JUMP_WAIT) + cycles;
}

static double move_other(struct tally *t, const struct request *r, lanes mask)
{
    unsigned addresses = fewest(r, mask, r->bytes);
    if (r->space == CONSTANT) {
        t->of[ISSUE] += 2 * (addresses - 1);
        return addresses == 1 ? 0 : SHARED_WAIT * addresses;
    }
    t->of[LOCAL_REQUESTS]++;
    if (r->use > UPDATE) // a store goes through to L2
        t->of[L2_LINES + 1] += addresses,
            t->of[L2_SECTORS + 1] += MAX(addresses, r->bytes);
    t->of[L1_PIPE] += addresses * MAX(r->bytes, 4);
    return L1_WAIT;
}

void profile_request(struct stopwatch *s, const struct request *r)
{
    lanes shared, global = global_lanes(r, &shared);
    s->requests += global || shared;
    struct tally *t = &s->share->tallies[s->now];
    const struct cost *c = &s->launch->costs[s->now];
    bool atomic = r->use == UPDATE;
    double wait = 0;
    t->of[ATOMIC_WARPS] += atomic;
    t->of[ATOMIC_LANES] += atomic ? __builtin_popcount(r->left) : 0;
    if (shared)
        wait = (atomic ? update_shared : move_shared)(s, t, r, shared);
    if (global)
        wait = (atomic ? update_global : move_global)(s, t, r, global);
    if (!global && !shared && r->left && r->space != PARAMETER)
        wait = move_other(t, r, r->left);
    for (int i = 0; i < c->results; i++)
        s->ready[c->registers[i]] = s->start + wait;
    if (global)
        s->share->touched[s->now] = r->address[FIRST_LANE(global)];
    if (global && r->use < UPDATE && !c->results)
        s->queues[COPIES_IN].done =
            MAX(s->queues[COPIES_IN].done, s->busy + wait);
    if (shared && atomic && !c->results) // a loop holds up its warp
        s->latest = MAX(s->latest, s->start + wait - SHARED_WAIT);
}

double profile_bulk(struct stopwatch *s, const struct request *r, bool echo)
{
    struct wanted lines[32];
    struct tally *t = &s->share->tallies[s->now];
    lanes shared, global = global_lanes(r, &shared);
    int count = echo ? 0 : sort_into_lines(lines, r, global),
        stores = r->use > UPDATE;
    enum level deepest = IN_L2;
    t->of[L1_PIPE] += 4.0 * 16 * __builtin_popcount(r->left) / 128;
    for (const struct wanted *x = lines; x < lines + count; x++) {
        unsigned sectors = sectors_of(x->words);
        t->of[L2_LINES + stores]++;
        t->of[L2_SECTORS + stores] += __builtin_popcount(sectors);
        enum level found = visit_l2(s, t, x->line, stores ? 0 : sectors,
                                    stores ? x->words : 0);
        deepest = MAX(deepest, found);
        s->share->touched[s->now] = x->line * LINE_BYTES;
    }
    return stores ? 0 : waits[deepest];
}
