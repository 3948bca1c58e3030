// Each message is followed by a stamp, which says when its sender offered it.
// Only the receiver knows when it could start, so a sender is taken to be free
// once it has had time to send it.
#define REAL_MPI
#include "assignment/network.h"
#include "assignment/clock.h"
#include "basics/base.h"

enum { MOST_PENDING = 4096 };
static const double LATENCY = 2e-6, EACH_BYTE = 1e-10;

static struct pending {
    MPI_Request request;
    int peer; // MPI_PROC_NULL for a send
    int tag;
    struct moment moment; // when a send ends, or a receive was asked for
} pending[MOST_PENDING];
static int pending_count;
static struct moment clock_now, sender_free, receiver_free;
static MPI_Comm stamps = MPI_COMM_NULL;
static bool is_strict;

static struct moment later(struct moment a, struct moment b)
{
    return a.seconds >= b.seconds ? a : b;
}

static struct moment after(struct moment start, double bytes)
{
    return (struct moment){start.seconds + LATENCY + EACH_BYTE * bytes,
                           start.messages + 1};
}

void start_clock(bool strict)
{
    static char buffer[1 << 24];
    if (stamps == MPI_COMM_NULL) {
        MPI_Comm_dup(MPI_COMM_WORLD, &stamps);
        MPI_Buffer_attach(buffer, sizeof buffer);
    }
    clock_now = sender_free = receiver_free = (struct moment){0, 0};
    is_strict = strict;
}

struct moment stop_clock(void)
{
    int unread = 0;
    if (pending_count)
        die(WRONG, "%d requests were never waited for", pending_count);
    MPI_Barrier(stamps);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, stamps, &unread, MPI_STATUS_IGNORE);
    MPI_Barrier(stamps); // before any rank sends for the next case
    if (unread)
        die(WRONG, "a message was sent and never received");
    return clock_now;
}

static void remember(MPI_Comm all, struct pending p)
{
    if (all != MPI_COMM_WORLD)
        die(WRONG, "use only MPI_COMM_WORLD");
    if (pending_count == MOST_PENDING)
        die(WRONG, "over %d requests are waiting", MOST_PENDING);
    pending[pending_count++] = p;
}

// The analyser cannot follow a request from one of these functions to another.
// NOLINTBEGIN(*.MPI-Checker)
int timed_isend(const void *x, int count, MPI_Datatype type, int to, int tag,
                MPI_Comm all, MPI_Request *request)
{
    struct moment start = later(clock_now, sender_free), end = clock_now;
    int each = 0;
    MPI_Type_size(type, &each);
    if (to != MPI_PROC_NULL)
        end = sender_free = after(start, (double)count * each);
    MPI_Bsend(&start, sizeof start, MPI_BYTE, to, tag, stamps);
    (is_strict ? MPI_Issend : MPI_Isend)(x, count, type, to, tag, all, request);
    remember(all, (struct pending){*request, MPI_PROC_NULL, tag, end});
    return MPI_SUCCESS;
}

int timed_irecv(void *x, int count, MPI_Datatype type, int from, int tag,
                MPI_Comm all, MPI_Request *request)
{
    if (from == MPI_ANY_SOURCE || tag == MPI_ANY_TAG)
        die(WRONG,
            "name each source and tag, so that every run costs the same");
    MPI_Irecv(x, count, type, from, tag, all, request);
    remember(all, (struct pending){*request, from, tag, clock_now});
    return MPI_SUCCESS;
}

int timed_wait(MPI_Request *request, MPI_Status *given)
{
    MPI_Status own, *status = given == MPI_STATUS_IGNORE ? &own : given;
    int e = 0, bytes = 0;
    while (e < pending_count && pending[e].request != *request)
        e++;
    MPI_Wait(request, status);
    if (e == pending_count)
        return MPI_SUCCESS;
    struct pending p = pending[e];
    for (pending_count--; e < pending_count; e++)
        pending[e] = pending[e + 1];
    if (p.peer != MPI_PROC_NULL) {
        struct moment sent;
        MPI_Get_count(status, MPI_BYTE, &bytes);
        MPI_Recv(&sent, sizeof sent, MPI_BYTE, p.peer, p.tag, stamps,
                 MPI_STATUS_IGNORE);
        p.moment = after(later(later(sent, p.moment), receiver_free), bytes);
        receiver_free = p.moment;
    }
    clock_now = later(clock_now, p.moment);
    return MPI_SUCCESS;
}

int timed_waitall(int count, MPI_Request *requests, MPI_Status *statuses)
{
    bool ignored = statuses == MPI_STATUSES_IGNORE;
    for (int e = 0; e < count; e++)
        timed_wait(requests + e, ignored ? MPI_STATUS_IGNORE : statuses + e);
    return MPI_SUCCESS;
}

int timed_send(const void *x, int count, MPI_Datatype type, int to, int tag,
               MPI_Comm all)
{
    MPI_Request request;
    timed_isend(x, count, type, to, tag, all, &request);
    return timed_wait(&request, MPI_STATUS_IGNORE);
}

int timed_recv(void *x, int count, MPI_Datatype type, int from, int tag,
               MPI_Comm all, MPI_Status *status)
{
    MPI_Request request;
    timed_irecv(x, count, type, from, tag, all, &request);
    return timed_wait(&request, status);
}

int timed_sendrecv(const void *x, int count, MPI_Datatype type, int to, int tag,
                   void *y, int room, MPI_Datatype of_y, int from, int wanted,
                   MPI_Comm all, MPI_Status *status)
{
    MPI_Request request;
    timed_isend(x, count, type, to, tag, all, &request);
    timed_recv(y, room, of_y, from, wanted, all, status);
    return timed_wait(&request, MPI_STATUS_IGNORE);
}
// NOLINTEND(*.MPI-Checker)
