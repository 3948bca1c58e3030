// Tangled from the chapter sim-checks; edit that.
#include "gpusim/checks/checks.h"

struct store {
    uint32_t time;
    uint16_t warp;
    site site;
};

struct times {
    uint32_t now, met;
    uint32_t covered;                // every store before this has been fenced
    uint32_t fenced[32], passed[32]; // for each warp
};

static void written(OBSERVER, AT_WARP, const struct request *r)
{
    struct buffer *b = r->buffer;
    if (b->block != w->block || r->role == PLAIN)
        return;
    struct store *stores = MADE_NOTE(b, (b->bytes / 4 + 2) * sizeof *stores);
    struct store s = {r->background ? 0 : ((struct times *)NOTE(w->block))->now,
                      w->index, in->site};
    EACH_LANE (l, r->lanes)
        for (uint32_t word = r->offset[l] / 4;
             4 * word < r->offset[l] + r->bytes; word++)
            stores[word] = s;
    if (s.time)
        stores[(b->bytes + 3) / 4].time = s.time; // the latest of all
}

static void read_piece(OBSERVER, AT_WARP, const struct request *r)
{
    const struct buffer *b = r->buffer;
    const struct store *stores =
        r->background && b->block == w->block ? NOTE(b) : NULL;
    const struct times *t = NOTE(w->block);
    if (!stores || stores[(b->bytes + 3) / 4].time < t->covered)
        return;
    int owner = r->background->owner;
    EACH_LANE (l, r->lanes)
        for (const struct store *s = stores + r->offset[l] / 4;
             s < stores + (r->offset[l] + r->bytes) / 4; s++)
            if (s->time >= MAX(t->covered, t->fenced[s->warp]))
                fault(w, in, owner < 0 ? 0 : owner,
                      "its asynchronous %s reads byte %td of %s, which warp %d "
                      "stored "
                      "at %s, with no fence.proxy.async between\nhave the "
                      "threads that "
                      "store call fence.proxy.async after their stores, and "
                      "before the barrier",
                      owner < 0 ? "wgmma" : "copy", 4 * (s - stores),
                      name_of(b), s->warp, site_name(s->site));
}

static void proxy_fenced(OBSERVER, AT_WARP)
{
    struct times *t = NOTE(w->block);
    if (!has(in, "global"))
        t->fenced[w->index] = ++t->now,
        t->covered = MAX(t->covered, MAX(t->met, t->passed[w->index]));
}

static void block_met(OBSERVER, struct block *b)
{
    struct times *t = NOTE(b);
    t->met = ++t->now;
}

static void passed(OBSERVER, AT_WARP, UNUSED lanes mask,
                   UNUSED struct gate *gate)
{
    struct times *t = NOTE(w->block);
    t->passed[w->index] = ++t->now;
}

static void block_began(OBSERVER, struct block *b)
{
    struct times *t = MADE_NOTE(b, sizeof *t);
    t->covered = ++t->now;
}

static void released(OBSERVER, struct buffer *b)
{
    free(NOTE(b)), NOTE(b) = NULL;
}

static bool uses_proxy(OBSERVER, const struct launch *l)
{
    const struct program *p = l->program;
    for (uint32_t i = 0; p->traits & HAS_ASYNC && i < p->length; i++)
        if (begins(p->code[i].text, "wgmma") || has(&p->code[i], "bulk"))
            return true;
    return false;
}

void check_proxies(struct device *d)
{
    add_monitor(d, sizeof(struct monitor),
                (struct monitor){{.wants = uses_proxy,
                                  .released = released,
                                  .block_began = block_began,
                                  .read = read_piece,
                                  .written = written,
                                  .proxy_fenced = proxy_fenced,
                                  .block_met = block_met,
                                  .passed = passed}});
}
