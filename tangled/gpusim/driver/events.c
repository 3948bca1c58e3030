// Tangled from the chapter sim-driver; edit that.
#include "gpusim/driver/driver.h"
#include <unistd.h>

static CUresult require_event(CUevent handle)
{
    const struct event *e = (struct event *)handle;
    return e && !e->destroyed ? CUDA_SUCCESS
                              : misuse(CUDA_ERROR_INVALID_HANDLE, NULL,
                                       "%s is given an event that was never "
                                       "created, or has been destroyed",
                                       caller());
}

DRIVER(cuEventCreate, CUevent *made, unsigned flags)
{
    *made =
        copy_of(&(struct event){.timed = !(flags & CU_EVENT_DISABLE_TIMING)},
                sizeof(struct event));
    return CUDA_SUCCESS;
}

DRIVER(cuEventDestroy, CUevent event)
{
    CALL;
    struct event *e = (struct event *)event;
    TRY(require_event(event));
    clear_view(&e->view), e->destroyed = true;
    return CUDA_SUCCESS;
}

DRIVER(cuEventRecord, CUevent event, CUstream stream)
{
    CALL;
    TRY(require_event(event));
    return enqueue(stream, &(struct command){RECORD_EVENT, caller(),
                                             .event = (struct event *)event});
}

DRIVER(cuEventRecordWithFlags, CUevent event, CUstream stream, unsigned flags)
{
    if (flags)
        refuse("an external event");
    return cuEventRecord(event, stream);
}

DRIVER(cuStreamWaitEvent, CUstream stream, CUevent event, unsigned flags)
{
    CALL;
    TRY(require_event(event));
    if (flags)
        refuse("an external event");
    return enqueue(stream, &(struct command){AWAIT_EVENT, caller(),
                                             .event = (struct event *)event});
}

DRIVER(cuEventSynchronize, CUevent event)
{
    CALL;
    struct event *e = (struct event *)event;
    TRY(require_event(event));
    if (e->capture && e->capture->graph)
        return break_capture(e->capture, CUDA_ERROR_CAPTURED_EVENT,
                             "waits for one of its events");
    return wait_for(&e->view);
}

DRIVER(cuEventQuery, CUevent event)
{
    CALL;
    struct event *e = (struct event *)event;
    TRY(require_event(event));
    run_queue(driver.device), report_findings();
    bool ready = host_knows(driver.device, &e->view) ||
                 (e->asked && has_run(driver.device, &e->view));
    e->asked = true;
    return ready ? cuEventSynchronize(event) : CUDA_ERROR_NOT_READY;
}

DRIVER(cuEventElapsedTime, float *milliseconds, CUevent start, CUevent end)
{
    CALL;
    static bool told;
    const struct event *from = (struct event *)start, *to = (struct event *)end;
    TRY(require_event(start));
    TRY(require_event(end));
    if (!from->recorded || !to->recorded || !from->timed || !to->timed)
        return CUDA_ERROR_INVALID_HANDLE;
    bool again = to->asked;
    if (cuEventQuery(end) == CUDA_ERROR_NOT_READY || !from->when)
        return misuse(
            CUDA_ERROR_NOT_READY, NULL,
            "%s asks for the time of an event that may not have been reached, "
            "so it "
            "gives none\ncall cudaEventSynchronize on the second event first",
            caller());
    if (again)
        withdraw_grievance(CUDA_ERROR_NOT_READY);
    if (!told && !driver.device->settings.embedded && isatty(STDERR_FILENO))
        say("gpusim: the program's times are the simulator's, not a GPU's");
    told = true;
    *milliseconds = (float)(1e3 * (to->when - from->when));
    return CUDA_SUCCESS;
}
