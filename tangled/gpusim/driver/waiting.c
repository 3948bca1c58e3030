// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PENDING = 1 << 16, PATIENCE = 10 }; // the second in seconds

static CUresult refuse_default_stream(const struct stream *s)
{
    const struct device *d = driver.device;
    for (size_t i = 0; s->is_default && i < d->stream_count; i++)
        if (d->streams[i]->capture && d->streams[i]->blocking &&
            d->streams[i]->gpu == s->gpu)
            return break_capture(
                d->streams[i]->capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                "uses the default stream, which would have to wait for it");
    return CUDA_SUCCESS;
}

CUresult enqueue(CUstream handle, struct command *c)
{
    struct device *d = driver.device;
    struct stream *s;
    TRY(find_stream(handle, &s));
    TRY(refuse_default_stream(s));
    if (!c->name)
        c->name = caller(), take_origin(&c->trace);
    bool joins = c->action == AWAIT_EVENT && c->event->capture &&
                 c->event->capture->graph;
    if (s->capture && s->capture->broken)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    if (joins || (s->capture && c->action != AWAIT_EVENT))
        capture_command(s, c);
    else if (c->action == RUN_GRAPH)
        run_graph(d, s, c->graph);
    else if (!s->capture)
        submit(d, s, c), run_queue(d);
    TRY(report_findings());
    if (d->pending_count > MOST_PENDING && !d->queue)
        wait_for(&d->pending[MOST_PENDING / 2]->view);
    return CUDA_SUCCESS;
}

static bool has_other_threads(void)
{
    struct stat tasks; // a folder has two links, and one for each folder in it
    return stat("/proc/self/task", &tasks) != 0 ||
           (int)tasks.st_nlink - 3 > driver.own_threads;
}

CUresult wait_for(const struct view *view)
{
    struct device *d = driver.device;
    struct view wanted = {0};
    uint64_t version = 0;
    merge_views(&wanted, view);
    for (double since = 0; !d->advancing && !has_run(d, &wanted);
         let_others_call()) {
        enum outcome outcome = run_queue(d);
        if (!since || version != d->version)
            since = seconds_now(), version = d->version;
        else if (!has_run(d, &wanted) &&
                 ((outcome == STUCK && !has_other_threads()) ||
                  seconds_now() - since > PATIENCE))
            give_up(d);
        report_findings();
    }
    if (!d->advancing)
        learn_view(d, &wanted);
    clear_view(&wanted), flush_printf(d);
    return current_gpu(&(int){0});
}

CUresult wait_for_stream(CUstream handle)
{
    struct stream *s;
    TRY(find_stream(handle, &s));
    if (s->capture)
        return break_capture(s->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                             "waits for it");
    TRY(refuse_default_stream(s));
    join_default_stream(driver.device, s);
    return wait_for(&s->view);
}

CUresult wait_for_gpu(int gpu)
{
    struct view all = {0};
    for (size_t i = 0; i < driver.device->stream_count; i++)
        if (gpu < 0 || driver.device->streams[i]->gpu == gpu)
            merge_views(&all, &driver.device->streams[i]->view);
    CUresult result = wait_for(&all);
    clear_view(&all);
    return result;
}

DRIVER(cuStreamSynchronize, CUstream stream)
{
    CALL;
    return wait_for_stream(stream);
}

DRIVER(cuCtxSynchronize, void)
{
    CALL;
    int gpu;
    TRY(cuCtxGetDevice(&gpu));
    TRY(refuse_in_capture());
    return wait_for_gpu(gpu);
}

DRIVER(cuStreamQuery, CUstream stream)
{
    CALL;
    struct device *d = driver.device;
    struct stream *s;
    TRY(find_stream(stream, &s));
    join_default_stream(d, s);
    uint64_t last = s->asked;
    s->asked = 0;
    for (int i = 0; i < s->view.count; i++)
        s->asked = MAX(s->asked, s->view.done[i]);
    run_queue(d), report_findings();
    bool ready =
        host_knows(d, &s->view) || (last == s->asked && has_run(d, &s->view));
    return ready || s->capture ? wait_for_stream(stream) : CUDA_ERROR_NOT_READY;
}

static bool attended;

static void *keep_trying(UNUSED void *nothing)
{
    CALL;
    for (; driver.device->queue; report_findings())
        let_others_call(), run_queue(driver.device);
    attended = false, driver.own_threads--;
    return NULL;
}

void attend(void)
{
    pthread_t thread;
    if (driver.device->queue && !attended &&
        pthread_create(&thread, NULL, keep_trying, NULL) == 0)
        attended = pthread_detach(thread) == 0, driver.own_threads++;
}
