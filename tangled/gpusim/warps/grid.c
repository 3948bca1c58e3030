// Tangled from the chapter sim-warps; edit that.
#include "gpusim/warps/machine.h"
#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pool {
    uint64_t started, finished, room; // blocks; the last is 0 until it matters
    uint64_t stuck, stuck_at;         // how many, and at what progress
    _Atomic uint64_t progress;        // rounds in which memory has changed
    pthread_t helpers[256];
    int helper_count;
    bool hired;
    double began, shown;
} pool;

void lock_grid(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_grid(void)
{
    pthread_mutex_unlock(&lock);
}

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
    uint64_t seed = settings.seed * 0x9e3779b97f4a7c15U + l->work->first;
    l->window =
        MIN(l->blocks,
            l->program->spins ? (uint64_t)settings.card.multiprocessors : 256);
    l->shuffle = zeroed(2 * l->window, sizeof *l->shuffle);
    shuffle(l->shuffle, l->window, seed);
    shuffle(l->shuffle + l->window, l->blocks % l->window, seed);
}

uint64_t block_number(const struct launch *l, uint64_t nth)
{
    uint64_t start = nth - nth % l->window;
    bool last = start + l->window > l->blocks;
    uint64_t n = start + l->shuffle[(last ? l->window : 0) + nth - start];
    if (!l->stratum)
        return n;
    uint64_t chance = (n + settings.seed) * 0x9e3779b97f4a7c15U >> 32;
    return n * l->stratum + chance % l->stratum;
}

static struct block *take_block(struct launch *l, bool second)
{
    lock_grid();
    if (second && !pool.room && pool.started < l->blocks)
        pool.room = settings.off[HANGS] ? UINT64_MAX : l->resident(l);
    uint64_t nth = pool.started;
    bool allowed =
        nth < l->blocks && (!pool.room || nth - pool.finished < pool.room);
    pool.started += allowed;
    unlock_grid();
    return allowed ? start_block(l, nth) : NULL;
}

static void note_stuck(struct block *b, uint64_t progress)
{
    lock_grid();
    if (progress > pool.stuck_at)
        pool.stuck_at = progress, pool.stuck = 0;
    pool.stuck += progress == pool.stuck_at;
    uint64_t resident = pool.started - pool.finished;
    bool full = pool.started == b->launch->blocks ||
                (pool.room && resident >= pool.room);
    bool hung = full && pool.stuck == resident && progress == pool.progress;
    unlock_grid();
    if (hung && !settings.off[HANGS])
        report_hang(b,
                    pool.started == b->launch->blocks ? UINT64_MAX : resident);
}

static void run_round(struct block *b)
{
    uint64_t progress = pool.progress;
    b->changed = b->spun = false;
    // A profile gives the warps short turns, so that they share the caches.
    for (int turns = settings.profiling ? FUEL : 1;
         turns-- > 0 && b->live_warps && !b->spun;)
        for (unsigned i = 0; i < b->warp_count && !b->launch->failure; i++)
            if (b->warps[i].live & ~b->warps[i].blocked)
                run_warp(&b->warps[i]);
    if (!b->launch->failure)
        check_deadlock(b);
    b->watch.spun_rounds = b->spun ? b->watch.spun_rounds + 1 : 0;
    bool was_stuck = b->watch.stuck && b->watch.progress == progress;
    if (b->changed)
        pool.progress++;
    else if (is_stuck(b, progress) && !was_stuck)
        note_stuck(b, progress);
}

static void *work(void *launch);

static void supervise(struct launch *l)
{
    double now = seconds_now();
    if (!pool.hired && now - pool.began > 0.002) {
        cpu_set_t cores;
        int count =
            sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
        count = settings.workers ? settings.workers : MIN(count, 256);
        pool.hired = true;
        while (pool.helper_count + 1 < count &&
               (uint64_t)pool.helper_count + 1 < l->blocks &&
               !(settings.counting && l->program->order_matters) &&
               !pthread_create(&pool.helpers[pool.helper_count], NULL, work, l))
            pool.helper_count++;
    }
    static double last;
    last = last ? last : now;
    if (now - last > 2 && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r\033[Kgpusim: %.40s: %ju of %ju blocks\r",
                l->program->name, (uintmax_t)pool.finished,
                (uintmax_t)l->blocks);
        pool.shown = now, last = now - 1.5;
    }
}

static void run_blocks(struct launch *l, bool first)
{
    struct block *mine = NULL;
    for (bool more = true; !l->failure;) {
        struct block *fresh = more ? take_block(l, mine) : NULL;
        if (fresh)
            fresh->next = mine, mine = fresh;
        else if (!mine)
            break;
        more = true;
        for (struct block **link = &mine, *b; (b = *link);) {
            run_round(b);
            if (b->live_warps) {
                more &= b->watch.spun_rounds > 2 || b->watch.stuck ||
                        b->watch.rounds > 4096;
                link = &b->next;
                continue;
            }
            *link = b->next;
            retire_block(b);
            lock_grid();
            pool.finished++;
            unlock_grid();
        }
        if (first)
            supervise(l);
    }
    for (struct block *b; (b = mine); retire_block(b))
        mine = b->next;
}

static void *work(void *launch)
{
    run_blocks(launch, false);
    return NULL;
}

void run_grid(struct launch *l)
{
    fenv_t users;
    fegetenv(&users);
    fesetenv(FE_DFL_ENV);
    pool = (struct pool){.progress = 1, .began = seconds_now()};
    plan_order(l);
    forget_knowledge();
    run_blocks(l, true);
    for (int i = 0; i < pool.helper_count; i++)
        pthread_join(pool.helpers[i], NULL);
    if (pool.shown)
        fputs("\033[K", stderr);
    free(l->shuffle);
    fesetenv(&users);
}
