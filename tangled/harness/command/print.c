// Tangled from the chapter harness; edit that.
#include "harness/print.h"
#include "harness/gpu.h"
#include "harness/host.h"
#include "harness/ladder.h"
#include "harness/options.h"
#include "harness/seal.h"
#include "harness/team.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const roles[] = {"course", "beyond", "peer", "ceiling",
                                    "demo"};
static const char *const devices[] = {"cpu", "gpu"};

static const char *settings(const struct trial *t, const char *label)
{
    static char text[1024];
    int used = snprintf(text, sizeof text, "%s%.80s%s%s", *label ? " " : "",
                        label, options.warm ? " cache=warm" : "",
                        options.pinned ? " memory=pinned" : "");
    const struct extra *e = options.problem->extras;
    for (; e < options.problem->extras + EXTRAS; e++)
        if (e->choices && *e->value)
            used += snprintf(text + used, sizeof text - used, " %.20s=%.20s",
                             e->name, *e->value);
    for (int k = 0; k < KNOBS && t->rung->knobs[k].name; k++)
        used += snprintf(text + used, sizeof text - used, " %.40s=%d",
                         t->rung->knobs[k].name, t->knobs[k]);
    return text + (used > 0);
}

static const char *notes(const struct trial *t)
{
    static char text[NOTES * 48];
    const struct note *n = t->verdict.notes;
    int used = 0;
    for (*text = '\0'; n < t->verdict.notes + NOTES && n->name; n++)
        used += snprintf(text + used, sizeof text - used, " %.20s=%.15g",
                         n->name, n->value);
    return text + (used > 0);
}

static const char *verdict_word(const struct trial *t)
{
    if (t->rung->no_output)
        return "-";
    if (role_of(t) == DEMO)
        return "demo";
    return t->verdict.right ? "ok" : "WRONG";
}

enum { CSV_FORMAT = 1 };
static const char csv_header[] =
    "rung,role,device,size,params,workers,verdict,error,seconds,seconds_low,"
    "seconds_high,spread,samples,rate,work,unit,seed,format,method,hardware,"
    "build,library,notes";

static void print_quoted(const char *text)
{
    fputs(",\"", csv_file());
    for (; *text; text++)
        fprintf(csv_file(), "%s%c", *text == '"' ? "\"" : "", *text);
    fputc('"', csv_file());
}

static void print_csv_row(const struct table *table, const struct trial *t)
{
    const struct rung *r = t->rung;
    fprintf(csv_file(), "%s,%s,%s,%s,%s,%d,%s,", r->name, roles[role_of(t)],
            devices[r->device], size_text(table->size),
            settings(t, table->label), t->threads * team_size(),
            verdict_word(t));
    if (!r->no_output)
        fprintf(csv_file(), "%.3g", t->verdict.error);
    if (t->samples)
        fprintf(csv_file(), ",%.6g,%.6g,%.6g,%.3g,%d,%.6g", t->seconds, t->low,
                t->high, (t->high - t->low) / t->seconds, t->samples,
                t->work.amount / t->seconds);
    else
        fputs(",,,,,0,", csv_file());
    fprintf(csv_file(), ",%.17g,%s,%ju,%d,%d", t->work.amount, t->work.unit,
            (uintmax_t)options.seed, CSV_FORMAT, TIMING_METHOD);
    print_quoted(r->device == GPU ? gpu_name() : host_name());
    print_quoted(r->device == GPU ? gpu_compiler() : host_compiler());
    print_quoted(t->library);
    print_quoted(notes(t));
}

static const char counts_header[] =
    ",kernel,launches,load_requests,load_sectors,store_requests,store_sectors,"
    "shared_load_passes,shared_store_passes,atomic_requests,atomics,"
    "longest_warp,shuffles,chain_launches,chain_bytes";

// Each row of a profile follows a copy of the rung's. With none, it is blank.
static void print_profile_rows(const struct table *table, const struct trial *t)
{
    const char *row = t->profile ? t->profile : "";
    do {
        int length = (int)strcspn(row, "\n");
        print_csv_row(table, t);
        fprintf(csv_file(), ",%.*s", length, row);
        for (const char *c = options.profile; !length && *c; c++)
            fputs(*c == ',' ? "," : "", csv_file());
        fputc('\n', csv_file());
        row += length + (length > 0);
    } while (*row);
}

void print_profile_heading(const struct trial *t)
{
    remark("\n%s %s", t->rung->name, settings(t, ""));
}

static void print_csv_rows(const struct table *table, const struct trial *t)
{
    if (options.profile)
        return print_profile_rows(table, t);
    for (int k = 0; k == 0 || k < t->kernel_count; k++) {
        print_csv_row(table, t);
        if (options.counting)
            print_quoted(t->kernels[k].name);
        for (int c = 0; options.counting && c < COUNTERS; c++)
            fprintf(csv_file(), ",%ju", (uintmax_t)t->kernels[k].counts[c]);
        fputc('\n', csv_file());
    }
}

static double least_time(const struct table *table, const struct rung *rung)
{
    double least = INFINITY;
    for (size_t i = 0; i < table->count; i++)
        if (table->rows[i].rung == rung && table->rows[i].samples)
            least = fmin(least, table->rows[i].seconds);
    return least;
}

static void print_share(const struct table *table, const struct trial *t,
                        enum role role)
{
    double mark = NAN; // which fmin and fmax ignore
    for (size_t i = 0; i < table->count; i++) {
        const struct rung *r = table->rows[i].rung;
        if (r->role != role || r->device != t->rung->device ||
            !table->rows[i].samples)
            continue;
        if (role == CEILING)
            mark = fmax(mark, least_time(table, r));
        else if (!r->no_output)
            mark = fmin(mark, least_time(table, r));
    }
    if (mark > 0)
        printf(" %6.1f%%", 100 * mark / t->seconds);
    else
        printf(" %7s", "-");
}

static void print_comparisons(const struct table *table, const struct trial *t)
{
    const struct trial *first = table->rows;
    if (first->samples && role_of(first) <= PEER &&
        !strcmp(first->work.unit, t->work.unit))
        printf(" %8.2fx", first->seconds / t->seconds);
    else
        printf(" %9s", "-");
    print_share(table, t, PEER);
    print_share(table, t, CEILING);
}

static void print_counts(const struct kernel_counts *kernel)
{
    uintmax_t n[COUNTERS];
    for (int c = 0; c < COUNTERS; c++)
        n[c] = kernel->counts[c];
    printf("    kernel %s, launched %ju time%s\n", kernel->name,
           n[LAUNCH_COUNT], n[LAUNCH_COUNT] == 1 ? "" : "s");
    printf("      global loads   %10ju requests %10ju sectors\n",
           n[LOAD_REQUESTS], n[LOAD_SECTORS]);
    printf("      global stores  %10ju requests %10ju sectors\n",
           n[STORE_REQUESTS], n[STORE_SECTORS]);
    printf("      shared loads   %10ju wavefronts\n", n[SHARED_LOAD_PASSES]);
    printf("      shared stores  %10ju wavefronts\n", n[SHARED_STORE_PASSES]);
    printf("      atomics        %10ju requests %10ju by threads\n",
           n[ATOMIC_REQUESTS], n[ATOMICS]);
}

static void print_row(const struct table *table, const struct trial *t)
{
    printf("%-19s %-12s %3d %-5s", t->rung->name, settings(t, ""),
           t->threads * team_size(), verdict_word(t));
    if (t->rung->no_output)
        printf(" %8s", "-");
    else
        printf(" %8.1e", t->verdict.error);
    if (t->samples) {
        double rate = t->work.amount / t->seconds;
        printf(" %11.7f %5.1f%% %9.1f %c%s/s", t->seconds,
               100 * (t->high - t->low) / t->seconds,
               rate / (rate < 1e8 ? 1e3 : 1e9), rate < 1e8 ? 'k' : 'G',
               t->work.unit);
        if (role_of(t) <= PEER)
            print_comparisons(table, t);
    }
    putchar('\n');
    if (*notes(t))
        printf("    %s\n", notes(t));
    for (int k = 0; k < t->kernel_count; k++)
        print_counts(&t->kernels[k]);
}

static void print_heading(const struct table *table)
{
    static bool header_printed;
    if (options.csv && !header_printed)
        fprintf(csv_file(), "%s%s%s\n", csv_header, options.profile ? "," : "",
                options.profile    ? options.profile
                : options.counting ? counts_header
                                   : "");
    header_printed = true;
    if (options.csv)
        return;
    printf("\n%s %s %s\n%-19s %-12s %3s %-5s %8s", options.problem->name,
           size_text(table->size), table->label, "rung", "settings", "thr",
           "check", "error");
    if (options.timed)
        printf(" %11s %6s %17s %9s %7s %7s", "seconds", "spread", "rate",
               "speed-up", "of peer", "of ceil");
    putchar('\n');
}

void print_table(const struct table *table)
{
    if (team_rank() != 0)
        return;
    print_heading(table);
    for (size_t i = 0; i < table->count; i++) {
        const struct trial *t = &table->rows[i];
        (options.csv ? print_csv_rows : print_row)(table, t);
        free(t->profile);
        if (!t->verdict.right && role_of(t) != DEMO)
            remark("%s is wrong at %s: %s", t->rung->name,
                   size_text(table->size),
                   *t->verdict.why ? t->verdict.why : "its check failed");
    }
    fflush(stdout);
}

void print_skipped_trial(const struct table *table, const struct trial *t)
{
    const char *words = settings(t, "");
    remark("skipped %s%s%s at %s: %s", t->rung->name, *words ? " " : "", words,
           size_text(table->size), t->skipped);
}

void remark(const char *format, ...)
{
    if (team_rank() != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

static void print_knob(const struct knob *k)
{
    printf("; %s", k->name);
    for (const int *v = k->tried; *v; v++)
        printf("%c%d%s", v == k->tried ? '=' : ',', abs(*v),
               *v < 0 ? " for each multiprocessor" : "");
    if (k->most)
        printf(" (or any up to %d)", k->most);
}

void print_rungs(void)
{
    const struct rung *r = options.problem->rungs;
    for (; r->name && team_rank() == 0; r++) {
        printf("%-19s %-7s %s  %s", r->name, roles[r->role], devices[r->device],
               r->about);
        for (int k = 0; k < KNOBS && r->knobs[k].name; k++)
            print_knob(&r->knobs[k]);
        if (obstacle(r))
            printf(" [skipped: %s]", obstacle(r));
        putchar('\n');
    }
}

void print_skipped(void)
{
    char reason[160] = "", names[1024] = "";
    for (const struct rung *r = options.problem->rungs;; r++) {
        if (r->name && !(chosen(r) && obstacle(r)))
            continue;
        // name together the neighbours that are skipped for one reason
        if (*names && (!r->name || strcmp(reason, obstacle(r)) != 0)) {
            remark("skipped (%s):%s", reason, names);
            *names = '\0';
        }
        if (!r->name)
            break;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, " %s", r->name);
        snprintf(reason, sizeof reason, "%s", obstacle(r));
    }
}
