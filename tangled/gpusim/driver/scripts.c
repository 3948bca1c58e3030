// Tangled from the chapter sim-python; edit that.
#include "gpusim/driver/driver.h"
#include "gpusim/profile/profile.h"
#include <elf.h>

EXPORTED void gpusim_find_lines_with(void (*function)(void))
{
    driver.find_line = function;
}

EXPORTED void gpusim_at(const char *path, unsigned line)
{
    lock_driver();
    script_line = site_of(text("%s", path), line);
    unlock_driver();
}

EXPORTED void gpusim_refuse(const char *what)
{
    gpusim_lacks(what);
}

static struct offer {
    void *code;
    size_t bytes;
    char *ptx;
} * offers;
static size_t offer_count;

static size_t bytes_of(const Elf64_Ehdr *file)
{
    return MAX(file->e_shoff + (size_t)file->e_shnum * file->e_shentsize,
               file->e_phoff + (size_t)file->e_phnum * file->e_phentsize);
}

EXPORTED void gpusim_offer(const void *code, const char *ptx)
{
    lock_driver();
    APPEND(offers, offer_count) = (struct offer){
        copy_of(code, bytes_of(code)), bytes_of(code), text("%s", ptx)};
    unlock_driver();
}

const char *ptx_offered_for(const void *code)
{
    for (size_t i = offer_count; i-- > 0;)
        if (offers[i].bytes == bytes_of(code) &&
            memcmp(offers[i].code, code, offers[i].bytes) == 0)
            return offers[i].ptx;
    return NULL;
}

EXPORTED uint64_t gpusim_lend(void *host, size_t bytes)
{
    CALL;
    return alias_buffer(driver.device, 0, host, bytes, kept_trace())->base;
}

EXPORTED void gpusim_take_back(uint64_t address)
{
    CALL;
    wait_for_gpu(-1);
    release_buffer(driver.device, buffer_near(driver.device, address), NULL);
}

EXPORTED void gpusim_recover(bool on)
{
    driver.recovers = on;
    catch_signals();
}

// NULL if there has been none.
EXPORTED const char *gpusim_take_finding(void)
{
    lock_driver();
    const struct finding *found = driver.held;
    driver.held = NULL;
    if (found && driver.run)
        leave_finding(driver.run, found, true);
    unlock_driver();
    return found ? found->text : NULL;
}

static struct settings usual;
static struct observer *writes;

static bool is_sampled(OBSERVER, const struct launch *l)
{
    return l->settings->estimating && l->settings->results_are_void;
}

static void written(OBSERVER, UNUSED struct warp *w,
                    UNUSED const struct instruction *in,
                    const struct request *r)
{
    if (r->buffer->kind == DEVICE && !NOTE(r->buffer))
        NOTE(r->buffer) = o;
}

EXPORTED void gpusim_begin_estimate(uint64_t most_blocks)
{
    CALL;
    struct device *d = driver.device;
    if (!driver.profiler)
        driver.profiler = add_profiler(d);
    if (!writes)
        writes = add_monitor(
            d, sizeof(struct monitor),
            (struct monitor){{.wants = is_sampled, .written = written}});
    usual = d->settings;
    d->settings.estimating = true, d->settings.results_are_void = false;
    d->settings.sample = usual.sample ? usual.sample : most_blocks;
}

EXPORTED double gpusim_end_estimate(void)
{
    CALL;
    wait_for_gpu(-1);
    driver.device->settings = usual;
    return take_estimate(driver.profiler);
}

// Has a sampled launch written to this buffer, since we were last asked?
EXPORTED bool gpusim_take_void(uint64_t address)
{
    struct observer *o = writes;
    struct buffer *b = buffer_near(driver.device, address);
    bool is_void = NOTE(b);
    return NOTE(b) = NULL, is_void;
}
