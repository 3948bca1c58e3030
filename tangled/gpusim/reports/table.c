// Tangled from the chapter simulator; edit that.
#include "gpusim/reports/reports.h"

const char profile_columns[] =
    "kernel,file,line,launches,load_requests,load_sectors,store_requests,"
    "store_sectors,shared_load_passes,shared_store_passes,atomic_requests,"
    "atomics,warp_instructions,thread_instructions,fewest_load_sectors,"
    "fewest_store_sectors,atomic_collisions,load_conflicts,store_conflicts,"
    "l2_bytes,memory_bytes,longest_warp,estimated_seconds,limit";

struct table read_table(const char *csv)
{
    struct table t = {0};
    char *to = zeroed(strlen(csv) + 2, 1);
    struct row row = {{to}, 1};
    bool quoted = false;
    for (const char *c = csv; *c || (!quoted && row.count > 1); c += *c != 0)
        if (*c == '"' && quoted && c[1] == '"') {
            *to++ = *c++;
        } else if (*c == '"') {
            quoted = !quoted;
        } else if (quoted || !strchr(",\r\n", *c)) {
            *to++ = *c;
        } else if (*c == ',' && row.count < MOST_COLUMNS) {
            row.cells[row.count++] = ++to;
        } else if (*c != ',') {
            if (row.count > 1 || *row.cells[0])
                APPEND(t.rows, t.count) = row;
            row = (struct row){{++to}, 1};
        }
    t.count = quoted ? 0 : t.count;
    return t;
}

const char *cell(const struct table *t, size_t row, const char *column)
{
    for (int i = 0; row < t->count && i < t->rows[row].count; i++)
        if (i < t->rows->count && same(t->rows->cells[i], column))
            return t->rows[row].cells[i];
    return NULL;
}
