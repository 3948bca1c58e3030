// Tangled from the chapter sim-device; edit that.
#include "gpusim/device/kernel.h"
#include "gpusim/device/memory.h"
#include "gpusim/engine/request.h"
#include <stdio.h>

uint64_t nth_argument(AT_LANE, int n, size_t bytes)
{
    uint64_t value = 0;
    if (n < in->op[2].count)
        memcpy(&value, argument(w, &in->op[2].list[n], lane, bytes), bytes);
    return value;
}

static uint64_t fetch(AT_LANE, uint64_t address, unsigned bytes)
{
    return read_value(w, in, lane, address, bytes, PRINTED);
}

static char *fetch_string(AT_LANE, uint64_t address)
{
    char *string = NULL;
    size_t length = 0;
    if (!address)
        return text("(null)");
    for (char c = 1; c; APPEND(string, length) = c)
        c = (char)fetch(w, in, lane, address++, 1);
    return string;
}

static uint64_t next_value(AT_LANE, uint64_t *at, unsigned bytes)
{
    *at = ROUND_UP(*at, bytes) + bytes;
    return fetch(w, in, lane, *at - bytes, bytes);
}

static char *convert(AT_LANE, const char *start, int length, uint64_t *at)
{
    char kind = start[length], form[64], *end = form;
    bool wide = false;
    for (int i = 0; i < length && end < form + 40; i++)
        if (start[i] == '*')
            end += sprintf(end, "%d", (int)next_value(w, in, lane, at, 4));
        else if (strchr("lzjtL", start[i]))
            wide = true;
        else
            *end++ = start[i];
    bool integer = strchr("diouxX", kind), real = strchr("aAeEfFgG", kind);
    sprintf(end, "%s%c", integer && wide ? "ll" : "", kind);
    if (!integer && !real && !strchr("csp", kind))
        return kind == '%' ? text("%%") : text("%.*s", length + 1, start);
    wide = kind != 'c' && (wide || !integer);
    union {
        uint64_t bits;
        double real;
    } v = {next_value(w, in, lane, at, wide ? 8 : 4)};
    if (kind == 's') {
        char *string = fetch_string(w, in, lane, v.bits),
             *made = text(form, string);
        free(string);
        return made;
    }
    return real   ? text(form, v.real)
           : wide ? text(form, v.bits)
                  : text(form, (int)v.bits);
}

static uint64_t print(AT_LANE, struct device *d)
{
    char *format = fetch_string(w, in, lane, nth_argument(w, in, lane, 0, 8)),
         *line = NULL;
    uint64_t at = nth_argument(w, in, lane, 1, 8), values = 0;
    size_t bytes = 0;
    for (const char *c = format; *c; c++) {
        int length = 1 + (int)strspn(c + 1, "-+ #0123456789.*hlzjtL");
        if (*c != '%' || !c[length]) {
            APPEND(line, bytes) = *c;
            continue;
        }
        char *piece = convert(w, in, lane, c, length, &at);
        for (size_t i = 0; piece[i]; i++)
            APPEND(line, bytes) = piece[i];
        values += *(c += length) != '%';
        free(piece);
    }
    pthread_mutex_lock(&d->library);
    for (size_t i = 0; i < bytes; i++)
        APPEND(d->printed, d->printed_bytes) = line[i];
    if (d->printed_bytes > 1 << 20)
        flush_printf(d);
    pthread_mutex_unlock(&d->library);
    free(format), free(line);
    return values;
}

void flush_printf(struct device *d)
{
    if (d->printed_bytes)
        fwrite(d->printed, 1, d->printed_bytes, stdout);
    d->printed_bytes = 0;
}

static uint64_t allocate(AT_LANE, struct device *d, int gpu)
{
    struct gpu *g = &d->gpus[gpu];
    uint64_t bytes = nth_argument(w, in, lane, 0, 8), address = 0;
    pthread_mutex_lock(&d->library);
    if (bytes <= g->heap_bytes - MIN(g->heap_in_use, g->heap_bytes) &&
        bytes <= bytes_to_spare(d)) {
        struct buffer *b = new_buffer(d, gpu, HEAP, bytes, NULL);
        b->name = line_of(w, in, lane);
        address = b->base, g->heap_in_use += bytes;
    }
    pthread_mutex_unlock(&d->library);
    return address;
}

static void release(AT_LANE, struct device *d)
{
    uint64_t address = nth_argument(w, in, lane, 0, 8);
    pthread_mutex_lock(&d->library);
    struct buffer *b = buffer_near(d, address);
    bool right = b && b->kind == HEAP && b->base == address && !b->gone;
    if (right)
        d->gpus[b->gpu].heap_in_use -= b->bytes, release_buffer(d, b, NULL);
    pthread_mutex_unlock(&d->library);
    if (address && !right && !d->settings.off[ADDRESSES])
        fault(w, in, lane,
              "it frees a pointer that is not from malloc in a kernel, or is "
              "already freed");
}

bool call_library(AT_LANE, const char *name)
{
    struct work *work = work_of(w->launch);
    work->has_effects = true;
    if (same(name, "vprintf")) {
        set_result(w, in, lane, print(w, in, lane, work->device), 4);
    } else if (same(name, "malloc")) {
        set_result(w, in, lane, allocate(w, in, lane, work->device, work->gpu),
                   8);
    } else if (same(name, "free")) {
        release(w, in, lane, work->device);
    } else if (same(name, "__assertfail")) {
        w->launch->asserted = true;
        fail_launch(w, text("%s: its assertion fails: %s", who(w, in, lane),
                            fetch_string(w, in, lane,
                                         nth_argument(w, in, lane, 0, 8))));
    } else {
        return call_device_runtime(w, in, lane, name);
    }
    return true;
}
