// Tangled from the chapter booking; edit that.
#include "booking/text.h"
#include <stdlib.h>

static void print_line(FILE *file, int count, const int64_t *numbers)
{
    for (int i = 0; i < count; i++)
        print_integer(file, numbers[i], i + 1 < count ? ' ' : '\n');
}

void print_answer(FILE *file, const struct job *job)
{
    struct view v = job->host;
    for (size_t b = 0; b < v.batches; b++) {
        static char lines[8 * MOST_REQUESTS];
        size_t count = v.starts[b + 1] - v.starts[b];
        for (size_t i = 0; i < count; i++)
            __builtin_memcpy(
                lines + 8 * i,
                v.granted[v.starts[b] + i] ? "success\n" : "failure\n", 8);
        fwrite(lines, 8, count, file);
        int64_t successes = v.totals[b] >> 32;
        print_line(file, 2, (int64_t[]){successes, count - successes});
        print_integer(file, (uint32_t)v.totals[b], '\n');
    }
}

void print_case(FILE *file, const struct job *job)
{
    struct view v = job->host;
    uint32_t *train_of = allocate(v.groups, sizeof *train_of);
    print_integer(file, job->train_count, '\n');
    for (size_t number = 0; number < job->train_count; number++) {
        struct train t = job->trains[number];
        int64_t to = t.from + (int64_t)t.direction * t.legs;
        print_line(file, 4, (int64_t[]){number, t.classes, t.from, to});
        for (int c = 0; c < t.classes; c++) {
            train_of[t.first_group + c] = number;
            print_line(file, 2, (int64_t[]){c, v.capacity[t.first_group + c]});
        }
    }
    print_integer(file, v.batches, '\n');
    for (size_t b = 0; b < v.batches; b++) {
        print_integer(file, v.starts[b + 1] - v.starts[b], '\n');
        for (size_t i = v.starts[b]; i < v.starts[b + 1]; i++) {
            // print request i
            struct train t = job->trains[train_of[v.group[i]]];
            struct wish w = v.wish[i];
            int64_t step = (int64_t)t.direction, from = t.from + step * w.first;
            print_line(file, 6,
                       (int64_t[]){i - v.starts[b], train_of[v.group[i]],
                                   v.group[i] - t.first_group, from,
                                   from + step * w.legs, w.seats});
        }
    }
    free(train_of);
}
