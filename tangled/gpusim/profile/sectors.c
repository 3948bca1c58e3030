// Tangled from the chapter sim-profile; edit that.
#include "gpusim/profile/counts.h"

static lanes without_repeats(const uint64_t *address, lanes mask,
                             unsigned shift)
{
    uint64_t before[32] = {0}, repeats = 0;
    memcpy(before + 1, address, 31 * sizeof *address);
    for (uint64_t l = 0; l < 32; l++)
        repeats |= (uint64_t)((address[l] ^ before[l]) >> shift == 0) << l;
    return mask & ~(repeats & mask << 1);
}

unsigned sectors_in(const struct request *r, lanes all)
{
    const uint64_t *address = r->address;
    lanes mask = without_repeats(address, all, 5);
    uint64_t seen[32], highest = 0;
    unsigned count = 0;
    EACH_LANE (l, mask) {
        uint64_t sector = address[l] / 32;
        unsigned i = sector > highest ? 0 : count;
        while (i > 0 && seen[i - 1] != sector)
            i--;
        if (i == 0)
            seen[count++] = sector, highest = MAX(highest, sector);
    }
    return count;
}

static unsigned busiest_bank(const uint64_t *address, lanes mask)
{
    uint32_t seen[32][32];
    uint8_t count[32] = {0}, most = 0;
    EACH_LANE (l, mask) {
        uint32_t word = (uint32_t)address[l] / 4, bank = word % 32,
                 i = count[bank];
        while (i > 0 && seen[bank][i - 1] != word)
            i--;
        if (i == 0)
            seen[bank][count[bank]++] = word, most = MAX(most, count[bank]);
    }
    return most;
}

static bool in_pairs(const uint64_t *address, lanes mask, unsigned apart)
{
    EACH_LANE (l, mask)
        if (mask >> (l ^ apart) & 1 && address[l] != address[l ^ apart])
            return false;
    return true;
}

unsigned wavefronts_of(const struct request *r, lanes mask)
{
    unsigned part = r->bytes > 8 ? 8 : r->bytes > 4 ? 16 : 32, total = 0;
    if (r->use < UPDATE && part < 32 &&
        (in_pairs(r->address, mask, 1) || in_pairs(r->address, mask, 2)))
        part *= 2;
    if (part == 32)
        return busiest_bank(r->address, without_repeats(r->address, mask, 2));
    for (unsigned first = 0; first < 32; first += part)
        total +=
            busiest_bank(r->address, mask & ALL_LANES >> (32 - part) << first);
    return total;
}

lanes global_lanes(const struct request *r, lanes *shared)
{
    *shared = r->left & WHERE(l, is_shared(r->address[l]));
    return r->space == CONSTANT ? 0
                                : r->left & WHERE(l, r->address[l] >> 40 !=
                                                         window(SHARED) >> 40);
}
