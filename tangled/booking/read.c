// Tangled from the chapter booking; edit that.
#include "booking/text.h"
#include <string.h>

static void require(bool holds, const struct reader *r, const char *what,
                    size_t number, const char *fault)
{
    if (!holds)
        die(BAD_INPUT, "%s:%zu: %s %zu %s", r->name, r->word_line, what, number,
            fault);
}

static void read_train(struct reader *r, struct job *job)
{
    size_t number = read_integer(r, "a train", 0, job->train_count - 1);
    struct train *t = &job->trains[number];
    require(!t->classes, r, "train", number, "is listed twice");
    t->classes = (int8_t)read_integer(r, "the number of classes", 1, CLASSES);
    t->from = read_integer(r, "a station", 0, INT64_MAX);
    int64_t way = read_integer(r, "a station", 0, INT64_MAX) - t->from;
    require(way != 0 && way >= -LEGS && way <= LEGS, r, "train", number,
            "must have from 1 to 50 legs");
    t->direction = (int8_t)(way > 0 ? 1 : -1);
    t->legs = (int8_t)(way * t->direction);
    t->first_group = job->host.groups, job->host.groups += t->classes;
    for (int line = 0; line < t->classes; line++) {
        size_t class = read_integer(r, "a class", 0, t->classes - 1);
        uint8_t *capacity = &job->host.capacity[t->first_group + class];
        require(!*capacity, r, "class", class, "is listed twice");
        *capacity = read_integer(r, "a capacity", 1, SEATS);
    }
}

static void read_request(struct reader *r, struct job *job, size_t count)
{
    struct view *v = &job->host;
    size_t id = read_integer(r, "a request's id", 0, count - 1);
    size_t i = v->requests + id;
    require(!v->wish[i].legs, r, "request", id, "is listed twice");
    const struct train *t =
        &job->trains[read_integer(r, "a train", 0, job->train_count - 1)];
    v->group[i] =
        t->first_group + read_integer(r, "a class", 0, t->classes - 1);
    int64_t from =
        (read_integer(r, "a station", 0, INT64_MAX) - t->from) * t->direction;
    int64_t to =
        (read_integer(r, "a station", 0, INT64_MAX) - t->from) * t->direction;
    require(from >= 0 && to >= 0 && from <= t->legs && to <= t->legs, r,
            "request", id, "is off its train's route");
    require(from != to, r, "request", id, "ends where it starts");
    require(from < to, r, "request", id, "runs against its train's direction");
    size_t seats = read_integer(r, "a number of seats", 1, INT64_MAX);
    v->wish[i] = (struct wish){from, to - from, smaller(seats, SEATS + 1)};
}

struct job *read_requests(struct reader *r)
{
    struct job *job = job_with_trains(
        read_integer(r, "the number of trains", 1, MOST_TRAINS));
    struct view *v = &job->host;
    for (size_t t = 0; t < job->train_count; t++)
        read_train(r, job);
    size_t batches = read_integer(r, "the number of batches", 1, MOST_BATCHES);
    add_batches_to(job, batches, MOST_REQUESTS);
    for (size_t b = 0; b < batches; b++) {
        size_t count =
            read_integer(r, "the number of requests", 1, MOST_REQUESTS);
        memset(v->wish + v->requests, 0, count * sizeof *v->wish);
        for (size_t i = 0; i < count; i++)
            read_request(r, job, count);
        v->starts[b + 1] = v->requests += count;
        job->longest = count > job->longest ? count : job->longest;
    }
    return job;
}
