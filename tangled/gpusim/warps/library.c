// Tangled from the chapter sim-warps; edit that.
#include "gpusim/memory/request.h"
#include "gpusim/memory/unset.h"
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static uint64_t nth(AT_LANE, int i, size_t bytes)
{
    uint64_t value = 0;
    if (i < in->op[2].count)
        memcpy(&value, argument(w, &in->op[2].list[i], lane, bytes), bytes);
    return value;
}

static uint64_t fetch(AT_LANE, uint64_t address, unsigned bytes)
{
    struct payload payload;
    uint64_t value = 0;
    read_lane(w, in, lane, GENERIC, address, bytes, &payload);
    if (is_spoiled(payload.state[0]))
        blame(payload.state[0], text("is printed at %s", line_of(w, in, lane)));
    memcpy(&value, payload.data, bytes);
    return value;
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

static char *waiting;
static size_t waiting_bytes;

static uint64_t print(AT_LANE)
{
    char *format = fetch_string(w, in, lane, nth(w, in, lane, 0, 8)),
         *line = NULL;
    uint64_t at = nth(w, in, lane, 1, 8), values = 0;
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
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < bytes; i++)
        APPEND(waiting, waiting_bytes) = line[i];
    pthread_mutex_unlock(&lock);
    if (waiting_bytes > 1 << 20)
        flush_printf();
    free(format), free(line);
    return values;
}

bool printf_is_waiting(void)
{
    return waiting_bytes > 0;
}

void flush_printf(void)
{
    pthread_mutex_lock(&lock);
    if (waiting_bytes)
        fwrite(waiting, 1, waiting_bytes, stdout);
    waiting_bytes = 0;
    pthread_mutex_unlock(&lock);
}

size_t heap_limit = 8 << 20;
static size_t heap_in_use;

static uint64_t allocate_or_free(AT_LANE, bool allocate)
{
    uint64_t value = nth(w, in, lane, 0, 8), address = 0;
    pthread_mutex_lock(&lock);
    struct buffer *b = allocate ? NULL : buffer_near(value);
    bool wrong = !allocate && value &&
                 (!b || b->kind != HEAP || b->base != value || b->gone);
    if (allocate && value <= heap_limit - MIN(heap_in_use, heap_limit)) {
        b = new_buffer(HEAP, value, NULL);
        b->name = line_of(w, in, lane);
        address = b->base, heap_in_use += value;
    } else if (b && !wrong) {
        heap_in_use -= b->bytes;
        free_buffer(b, NULL);
    }
    pthread_mutex_unlock(&lock);
    if (wrong && !settings.off[ADDRESSES])
        fault(w, in, lane,
              "it frees a pointer that is not from malloc in a "
              "kernel, or is already freed");
    return address;
}

static void fail_assertion(AT_LANE)
{
    struct launch *launch = w->block->launch;
    launch->asserted = true;
    if (!launch->failure)
        launch->failure =
            text("%s: its assertion fails: %s", who(w, in, lane),
                 fetch_string(w, in, lane, nth(w, in, lane, 0, 8)));
}

void call_library(struct warp *w, const struct instruction *in, lanes mask)
{
    const struct function *f = as_pointer(get(w, &in->op[1], 0));
    int which =
        position(f->name, strlen(f->name), "vprintf malloc free __assertfail");
    if (which < 0)
        unsupported(w, in, FIRST_LANE(mask),
                    text("calling %s from a kernel", plain_name(f->name)));
    if (which == 3) {
        fail_assertion(w, in, FIRST_LANE(mask));
        w->next = NULL;
        return;
    }
    EACH_LANE (l, mask) {
        uint64_t result =
            which ? allocate_or_free(w, in, l, which == 1) : print(w, in, l);
        w->last_store[l] = in - w->code;
        if (in->op[0].count) {
            size_t bytes = which ? 8 : 4;
            char *to = argument(w, &in->op[0], l, bytes);
            memcpy(to, &result, bytes);
            memset(w->local.state + (to - w->local.data), SET, bytes);
        }
    }
}
