// Tangled from the chapter sim-warps; edit that.
#include "gpusim/engine/machine.h"
#include <fenv.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_WORKERS = 256, BATCH = 16, FUEL = 256 };

struct pool {
    pthread_mutex_t lock;
    uint64_t clusters, room; // the latter is 0 until it matters
    _Atomic uint64_t started, finished;
    uint64_t stuck, proved, stuck_at; // how many, and at what progress
    _Atomic uint64_t progress;        // rounds in which memory has changed
    _Atomic enum outcome paused;
    uint32_t *shuffle;
    uint64_t window;
    struct worker *workers[MOST_WORKERS];
    _Atomic int worker_count;
    bool hired;
    double began;
};

static void shuffle(uint32_t *order, uint64_t count, uint64_t seed)
{
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    for (uint64_t i = count; i-- > 1;) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        uint32_t j = (seed >> 33) % i, kept = order[i];
        order[i] = order[j], order[j] = kept;
    }
}

static void plan_order(struct launch *l)
{
    struct pool *p = l->pool;
    uint64_t seed = l->settings->seed * 0x9e3779b97f4a7c15U + l->first;
    uint64_t sure = l->settings->card.multiprocessors / l->cluster_size;
    p->window =
        MIN(p->clusters, l->program->traits & SPINS ? MAX(sure, 1) : 256);
    p->shuffle = zeroed(2 * p->window, sizeof *p->shuffle);
    shuffle(p->shuffle, p->window, seed);
    if (p->clusters >= 4 * p->window && p->window == 256 &&
        !l->settings->counting) {
        uint32_t
            runs[256 / BATCH]; // of neighbours, which suit the host's caches
        shuffle(runs, COUNT_OF(runs), seed);
        for (uint32_t i = 0; i < 256; i++)
            p->shuffle[i] = runs[i / BATCH] * BATCH + i % BATCH;
    }
    shuffle(p->shuffle + p->window, p->clusters % p->window, seed);
}

uint64_t block_number(const struct launch *l, uint64_t nth)
{
    const struct pool *p = l->pool;
    uint64_t rank = nth % l->cluster_size, place = nth / l->cluster_size;
    uint64_t start = place - place % p->window;
    bool last = start + p->window > p->clusters;
    uint64_t n = start + p->shuffle[(last ? p->window : 0) + place - start];
    if (l->stratum)
        n = n * l->stratum +
            ((n + l->settings->seed) * 0x9e3779b97f4a7c15U >> 32) % l->stratum;
    if (l->cluster_size == 1)
        return n;
    uint64_t number = 0, step = 1;
    for (int d = 0; d < 3; step *= l->shape.grid[d++]) {
        unsigned side = l->shape.cluster[d], across = l->shape.grid[d] / side;
        number += step * (n % across * side + rank % side);
        n /= across, rank /= side;
    }
    return number;
}

static void ask_for_room(struct launch *l)
{
    uint64_t room =
        l->settings->off[HANGS] ? UINT64_MAX : l->services->resident(l);
    pthread_mutex_lock(&l->pool->lock);
    l->pool->room = MAX(room / l->cluster_size, 1);
    pthread_mutex_unlock(&l->pool->lock);
}

// Returns how many it got, from `*first` on.
static uint64_t take_clusters(struct pool *p, uint64_t wanted, uint64_t *first)
{
    pthread_mutex_lock(&p->lock);
    uint64_t left = p->clusters - (*first = p->started);
    if (p->room && p->started - p->finished >= p->room)
        left = 0;
    uint64_t count = MIN(left, left < 64UL * BATCH ? 1 : wanted);
    p->started += count;
    pthread_mutex_unlock(&p->lock);
    return count;
}

static void pause_if_all_stuck(struct pool *p)
{
    uint64_t resident = p->started - p->finished;
    bool full = p->started == p->clusters || (p->room && resident >= p->room);
    if (full && resident && p->stuck == resident && p->stuck_at == p->progress)
        p->paused = p->proved == resident ? STUCK : IDLE;
}

static void note_stuck(struct cluster *c, uint64_t progress)
{
    struct pool *p = c->worker->launch->pool;
    pthread_mutex_lock(&p->lock);
    if (progress > p->stuck_at)
        p->stuck_at = progress, p->stuck = p->proved = 0;
    if (progress == p->stuck_at)
        p->stuck++, p->proved += c->watch.proved;
    pause_if_all_stuck(p);
    pthread_mutex_unlock(&p->lock);
}

static void note_finished(struct pool *p, uint64_t clusters)
{
    pthread_mutex_lock(&p->lock);
    p->finished += clusters;
    pause_if_all_stuck(p);
    pthread_mutex_unlock(&p->lock);
}

static bool is_over(const struct launch *l)
{
    return l->failure || l->finding || *l->halt;
}

static void run_round(struct cluster *c, struct launch *l)
{
    uint64_t progress = l->pool->progress;
    bool any_ran = true;
    c->changed = c->spun = false;
    for (int fuel = 0; fuel < FUEL && any_ran && c->live_blocks && !c->spun;
         fuel += l->fuel) {
        any_ran = false;
        EACH_BLOCK (b, c)
            EACH_WARP (w, b)
                if (w->live & ~w->blocked && !l->failure)
                    run_warp(w), any_ran = true;
    }
    if (!any_ran && !l->failure)
        resolve_deadlock(c);
    c->watch.spun_rounds = c->spun ? c->watch.spun_rounds + 1 : 0;
    bool was_stuck = c->watch.stuck && c->watch.progress == progress;
    if (c->changed && (l->pool->room || l->program->traits & SPINS ||
                       l->pool->started == l->pool->clusters))
        l->pool->progress++;
    else if (c->changed)
        c->watch.progress = 0;
    else if (is_stuck(c, progress) && !was_stuck)
        note_stuck(c, progress);
}

static void *work(void *worker);

static struct worker *add_worker(struct launch *l, struct storage *storage)
{
    struct worker *me = aligned_zeros(sizeof *me);
    me->launch = l,
    me->storage = storage ? storage : zeroed(1, sizeof *storage);
    l->pool->workers[l->pool->worker_count] = me;
    l->pool->worker_count++;
    return me;
}

static void hire_if_slow(struct launch *l)
{
    struct pool *p = l->pool;
    if (seconds_now() - p->began < 0.002)
        return;
    cpu_set_t cores;
    uint64_t count =
        sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    count = l->settings->workers ? (uint64_t)l->settings->workers : count;
    count = MIN(MIN(count, MOST_WORKERS), 1 + p->clusters - p->started);
    for (p->hired = true; (uint64_t)p->worker_count < count;) {
        struct worker *helper = add_worker(l, NULL);
        if (pthread_create(&helper->thread, NULL, work, helper) != 0)
            helper->thread = 0;
    }
}

static bool seems_to_wait(const struct cluster *c)
{
    return c->watch.spun_rounds > 2 || c->watch.stuck || c->watch.rounds > 4096;
}

static void run_clusters(void *worker)
{
    struct worker *me = worker;
    struct launch *l = me->launch;
    struct pool *p = l->pool;
    uint64_t next = 0, taken = 0, done = 0;
    bool waits = l->program->traits & SPINS;
    for (bool more = true; !is_over(l) && !p->paused;) {
        if (more && me->clusters && !p->room && p->started < p->clusters)
            ask_for_room(l);
        if (more && !taken) {
            if (done)
                note_finished(p, done);
            done = 0;
            taken = take_clusters(p, waits || me->clusters ? 1 : BATCH, &next);
        }
        if (more && taken) {
            struct cluster *fresh = start_cluster(me, next++);
            fresh->next = me->clusters, me->clusters = fresh, taken--;
        }
        if (!me->clusters)
            break;
        // give each cluster a round, and retire those that end
        more = true;
        for (struct cluster **link = &me->clusters, *c; (c = *link);) {
            run_round(c, l);
            if (c->live_blocks) {
                more &= seems_to_wait(c), link = &c->next;
                continue;
            }
            *link = c->next;
            retire_cluster(c);
            done++;
        }
        if (!p->hired)
            hire_if_slow(l);
    }
    note_finished(p, done);
}

static void *work(void *worker)
{
    struct worker *me = worker;
    struct finding *found = attempt(run_clusters, me), *none = NULL;
    if (found)
        atomic_compare_exchange_strong(&me->launch->finding, &none, found);
    if (me->holds_whole)
        pthread_mutex_unlock(me->launch->whole), me->holds_whole = false;
    me->stores = 0;
    return NULL;
}

void let_others_store(struct worker *me)
{
    const struct pool *p = me->launch->pool;
    double began = seconds_now();
    for (int i = 0; i < p->worker_count; i++) {
        const struct worker *other = p->workers[i];
        for (unsigned seen = other->stores; other != me && seen % 2 &&
                                            other->stores == seen &&
                                            seconds_now() - began < 1;)
            sched_yield();
    }
}

static void find_listeners(struct launch *l, struct observer *const *all)
{
    l->listeners.all = all;
    for (struct observer *o; (o = *all); all++) {
        if (o->wants && !o->wants(o, l))
            continue;
#define ENLIST(event, ...)                          \
    if (o->event) {                                 \
        struct observer **end = l->listeners.event; \
        while (*end)                                \
            end++;                                  \
        *end = o;                                   \
    }
        EVENTS(ENLIST)
    }
}

void begin_launch(struct launch *l, struct observer *const *observers)
{
    struct pool *p = l->pool = zeroed(1, sizeof *p);
    pthread_mutex_init(&p->lock, NULL);
    p->clusters = l->blocks / l->cluster_size;
    l->fuel = FUEL;
    plan_order(l);
    index_threads(l);
    add_worker(l, l->program->storage);
    l->program->storage = NULL;
    find_listeners(l, observers);
    ANNOUNCE(l, launch_began, l);
}

static void dismiss_helpers(struct launch *l)
{
    struct pool *p = l->pool;
    struct worker *first = p->workers[0];
    for (int i = 1; i < p->worker_count; i++)
        if (p->workers[i]->thread)
            pthread_join(p->workers[i]->thread, NULL);
    while (p->worker_count > 1) {
        struct worker *helper = p->workers[--p->worker_count];
        for (struct cluster *c; (c = helper->clusters); first->clusters = c)
            helper->clusters = c->next, c->next = first->clusters,
            c->worker = first;
        ANNOUNCE(l, worker_ended, helper);
        drop_storage(helper->storage, l), free(helper);
    }
}

enum outcome run_launch(struct launch *l)
{
    struct pool *p = l->pool;
    fenv_t users;
    fegetenv(&users);
    fesetenv(FE_DFL_ENV);
    p->progress++;
    p->paused = ENDED;
    p->began = seconds_now();
    p->hired = l->alone || p->clusters - p->started < 2;
    ANNOUNCE(l, launch_resumed, l);
    work(p->workers[0]);
    dismiss_helpers(l);
    fesetenv(&users);
#ifdef __AVX2__
    _mm256_zeroupper(); // once, where the compiler would do it in every handler
#endif
    return is_over(l) ? ENDED : p->paused;
}

const struct cluster *waiting_cluster(const struct launch *l)
{
    return l->pool->workers[0]->clusters;
}

uint64_t blocks_started(const struct launch *l)
{
    return l->pool->started * l->cluster_size;
}

void end_launch(struct launch *l)
{
    struct worker *first = l->pool->workers[0];
    for (struct cluster *c; (c = first->clusters); retire_cluster(c))
        first->clusters = c->next;
    ANNOUNCE(l, worker_ended, first);
    ANNOUNCE(l, launch_ended, l);
    if (l->program->storage)
        drop_storage(l->program->storage, l);
    l->program->storage = first->storage;
    free(first), free(l->pool->shuffle), free(l->pool), free(*l->thread_index);
}
