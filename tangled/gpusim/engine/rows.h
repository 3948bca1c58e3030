// Tangled from the chapter sim-memory; edit that.
// Moving a piece between its buffer and an array with a row for each lane.
#pragma once
#include "gpusim/engine/request.h"
#include <stdatomic.h>

INLINED void copy_bytes(char *to, const char *from, unsigned bytes)
{
    for (; bytes >= 128; bytes -= 128, to += 128, from += 128)
        memcpy(to, from, 128);
    if (bytes % 4)
        memcpy(to, from, bytes);
    else
        move_words(to, from, first_lanes(bytes / 4));
}

INLINED void read_piece(AT_WARP, const struct request *r, char *rows,
                        const unsigned bytes, const unsigned pitch)
{
    ANNOUNCE(w->launch, read, w, in, r);
    if (r->use != LOAD)
        ANNOUNCE(w->launch, strong_access, w, in, r);
    const char *data = r->buffer->data + r->origin;
    if (r->steps == ALL_LANES << 1 && pitch == bytes) {
        memcpy(rows, data + r->offset[0], 32UL * bytes);
    } else if (pitch == bytes && (bytes == 4 || !r->repeats) &&
               !is_scattered(r)) {
        EACH_RUN (run, r) {
            const char *from = data + r->offset[run.first];
            if (run.repeats)
                fill_words((uint32_t *)rows, *(const uint32_t *)from,
                           run.lanes);
            else if (bytes == 4)
                move_words(rows, from - 4L * run.first, run.lanes);
            else
                copy_bytes(rows + (size_t)run.first * bytes, from,
                           run.count * bytes);
        }
    } else if (r->lanes == ALL_LANES) {
#pragma GCC unroll 8
        for (size_t l = 0; l < 32; l++) {
            const char *from = data + r->offset[l];
            __asm__("" : "+r"(from));
            memcpy(rows + l * pitch, from, bytes);
        }
    } else {
        EACH_LANE (l, r->lanes)
            memcpy(rows + (size_t)l * pitch, data + r->offset[l], bytes);
    }
}

INLINED bool differs(const struct request *r, const char *data,
                     const unsigned bytes)
{
    if (r->steps == ALL_LANES << 1 && r->pitch == bytes)
        return memcmp(data + r->offset[0], r->values, 32UL * bytes) != 0;
    EACH_LANE (l, r->lanes)
        if (memcmp(data + r->offset[l], r->values + (size_t)l * r->pitch,
                   bytes) != 0)
            return true;
    return false;
}

INLINED void write_piece(AT_WARP, struct request *r, const char *rows,
                         const unsigned bytes, const unsigned pitch)
{
    _Atomic unsigned *stores = &w->block->cluster->worker->stores;
    char *data = r->buffer->data + r->origin;
    r->values = rows, r->pitch = pitch;
    atomic_store_explicit(stores, *stores + 1, memory_order_release);
    ANNOUNCE(w->launch, written, w, in, r);
    if (r->use != STORE)
        ANNOUNCE(w->launch, strong_access, w, in, r);
    if (change_is_news(w, r->buffer) && differs(r, data, bytes))
        note_change(w, r->buffer);
    if (r->steps == ALL_LANES << 1 && pitch == bytes)
        memcpy(data + r->offset[0], rows, 32UL * bytes);
    else if (pitch == bytes && !r->repeats && !is_scattered(r))
        EACH_RUN (run, r)
            copy_bytes(data + r->offset[run.first],
                       rows + (size_t)run.first * bytes, run.count * bytes);
    else
        EACH_LANE (l, r->lanes)
            memcpy(data + r->offset[l], rows + (size_t)l * pitch, bytes);
    atomic_store_explicit(stores, *stores + 1, memory_order_release);
}
