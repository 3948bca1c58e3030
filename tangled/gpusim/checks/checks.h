// Tangled from the chapter sim-checks; edit that.
// The observers that look for faults.
#pragma once
#include "gpusim/device/device.h"
#include "gpusim/engine/request.h"

// Returns the observer of the host's accesses, which host.h serves.
struct observer *add_checks(struct device *);

void check_addresses(struct device *);
void check_barriers(struct device *);
void check_shuffles(struct device *);
void check_hangs(struct device *);
void check_stack(struct device *);
void check_proxies(struct device *);
void check_accumulators(struct device *);
void check_unset(struct device *);
struct observer *follow_order(struct device *);
void check_clusters(struct device *, struct observer *order);
struct observer *check_races(struct device *, struct observer *order);
struct observer *check_streams(struct device *, struct observer *races);
struct observer *check_host(struct device *, struct observer *streams);

bool binds_every_thread(const struct program *,
                        const struct instruction *barrier);

#define IS_OFF(check) (device_of(o)->settings.off[check])

INLINED bool all_are(const uint8_t *bytes, size_t count, uint8_t value)
{
#ifdef __AVX512BW__
    for (; count > 64; count -= 64, bytes += 64)
        if (_mm512_cmpneq_epi8_mask(_mm512_loadu_si512(bytes),
                                    _mm512_set1_epi8((char)value)))
            return false;
    uint64_t mask = ~0ULL >> (64 - count);
    return !_mm512_mask_cmpneq_epi8_mask(mask,
                                         _mm512_maskz_loadu_epi8(mask, bytes),
                                         _mm512_set1_epi8((char)value));
#else
    uint64_t differ = 0, eight;
    for (; count >= 8; count -= 8, bytes += 8)
        memcpy(&eight, bytes, 8), differ |= eight ^ value * 0x0101010101010101U;
    while (count--)
        differ |= *bytes++ ^ value;
    return !differ;
#endif
}

INLINED bool piece_is_all(const uint8_t *by_word, const struct request *r,
                          uint8_t value)
{
    by_word += r->origin / 4;
#ifdef __AVX512VBMI__
    if (r->bytes <= 4 && r->bytes == r->alignment && r->lanes == ALL_LANES) {
        int halves = 0; // that lie within 64 words, and have the value
        for (const uint32_t *offset = r->offset; offset < r->offset + 32;
             offset += 16) {
            __m512i past = _mm512_sub_epi32(
                _mm512_srli_epi32(_mm512_load_si512(offset), 2),
                _mm512_set1_epi32((int)(*offset / 4)));
            __m512i found = _mm512_permutexvar_epi8(
                past, _mm512_loadu_si512(by_word + *offset / 4));
            halves +=
                !_mm512_cmpgt_epu32_mask(past, _mm512_set1_epi32(63)) &&
                !_mm512_mask_cmpneq_epi8_mask(0x1111111111111111, found,
                                              _mm512_set1_epi8((char)value));
        }
        if (halves == 2)
            return true;
    }
#endif
    if (r->bytes <= 4 && r->bytes == r->alignment && is_scattered(r)) {
        unsigned differ = 0;
        EACH_LANE (l, r->lanes & ~r->repeats)
            differ |= by_word[r->offset[l] / 4] ^ value;
        return !differ;
    }
    EACH_RUN (run, r) {
        size_t start = r->offset[run.first];
        size_t last =
            start + (size_t)(run.repeats ? 1 : run.count) * r->bytes - 1;
        if (!all_are(by_word + start / 4, last / 4 - start / 4 + 1, value))
            return false;
    }
    return true;
}
