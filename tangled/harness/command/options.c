// Tangled from the chapter harness; edit that.
#include "harness/options.h"
#include "harness/gpu.h"
#include "harness/simulation.h"
#include "harness/team.h"
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct options options = {.rungs = "all", .label = "", .devices = 3, .seed = 1};

static const struct flag {
    int code;
    const char *name, *value, *about;
} flags[] = {
    {'s', "size", "AxB,...", "run the ladder on generated input of each size"},
    {'r', "rung", "NAME,...", "run these rungs, or all (the default)"},
    {'d', "device", "cpu|gpu", "run only this device's rungs"},
    {'c', "check", "", "check every rung on small, awkward sizes; untimed"},
    {'C', "check-large", "", "the same on huge sizes"},
    {'w', "sweep", "", "show every setting of the knobs, not just the best"},
    {'k', "set", "KNOB=N,...", "sweep a knob over these values"},
    {'t', "threads", "N,...", "sweep over these numbers of threads"},
    {'n', "repeat", "N", "take exactly N timed samples"},
    {'W', "warm", "", "do not empty the caches before each sample"},
    {'P', "pinned", "", "pin the host's arrays for rungs that transfer them"},
    {'S', "seed", "N", "seed of the generated input (default 1)"},
    {'v', "csv", "", "print CSV instead of a table"},
    {'N', "count", "", "simulator: count each kernel's memory accesses"},
    {'p', "profile", "", "simulator: estimate each kernel's time, and say why"},
    {'g', "grid-limit", "N|X,Y,Z", "simulator: most blocks; N is for y and z"},
    {'G', "card", "NAME", "simulator: t4, a100, rtx4090 or h100 (the default)"},
    {'m', "may-skip", "", "succeed even if nothing can run or fit here"},
    {'l', "list", "", "list the rungs and their knobs"},
    {'h', "help", "", "print this text"},
};
enum { FLAGS = sizeof flags / sizeof *flags, FIRST_EXTRA = 256 };

static uint64_t number(const char **text, const char *stops, const char *what,
                       uint64_t least, uint64_t most)
{
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(*text, &end, 10);
    if (!isdigit((unsigned char)**text) || !strchr(stops, *end) || errno ||
        value < least || value > most)
        die(BAD_INPUT, "%s must be a whole number from %ju to %ju, not '%.*s'",
            what, (uintmax_t)least, (uintmax_t)most, (int)strcspn(*text, stops),
            *text);
    *text = end;
    return value;
}

uint64_t whole_number(const char *text, const char *what, uint64_t least,
                      uint64_t most)
{
    return number(&text, "", what, least, most);
}

static void number_list(int *list, const char *text, const char *what, int most)
{
    int n = 0;
    do {
        if (n == LIST_LENGTH - 1)
            die(BAD_INPUT, "%s takes at most %d values", what, n);
        list[n++] = (int)number(&text, ",", what, 1, most);
    } while (*text++);
    list[n] = 0;
}

static const char *complaint(int code, char **argv)
{
    static char text[160];
    const char *word = argv[optind - 1];
    if (code == ':')
        snprintf(text, sizeof text, "'%s' needs a value", word);
    else if (optopt && strncmp(word, "--", 2) != 0)
        snprintf(text, sizeof text, "there is no option '-%c'", optopt);
    else
        snprintf(text, sizeof text, "there is no option '%s'", word);
    return text;
}

int dimension_count(void)
{
    int count = 1;
    for (const char *c = options.problem->dimensions; *c; c++)
        count += *c == ' ';
    return count;
}

bool next_size(const char **list, size_t *size)
{
    const char *start = *list;
    int count = dimension_count();
    for (int d = 0; *start && d < count; d++) {
        size[d] = number(list, "x,", "a size", 1, options.problem->largest);
        if (**list != 'x' && d + 2 == count && options.problem->last_dimension)
            size[++d] = 0;
        if ((**list == 'x') != (d + 1 < count))
            die(BAD_INPUT, "a size has %d part%s (%s), unlike '%.*s'", count,
                count > 1 ? "s" : "", options.problem->dimensions,
                (int)strcspn(start, ","), start);
        *list += **list != '\0';
    }
    return *start;
}

const char *size_text(const size_t *size)
{
    static char text[DIMENSIONS * 21 + 1];
    for (int d = 0, used = 0; d < dimension_count(); d++)
        used += snprintf(text + used, sizeof text - used, "x%zu", size[d]);
    return text + 1;
}

static void take_arguments_as_size(void)
{
    static char joined[DIMENSIONS * 21];
    const struct problem *p = options.problem;
    int missing = dimension_count() - options.count;
    if (missing != 0 && !(missing == 1 && p->last_dimension))
        die(BAD_INPUT, "expected the arguments %s; try --help", p->dimensions);
    for (int d = 0, used = 0; d < options.count; d++) {
        const char *text = options.arguments[d];
        uintmax_t value = number(&text, "", "a size", 1, p->largest);
        used += snprintf(joined + used, sizeof joined - used, "%s%ju",
                         d ? "x" : "", value);
    }
    options.sizes = joined;
}

// Does the text before the first of `stops` equal `name`?
static bool starts_with(const char *text, const char *stops, const char *name)
{
    size_t length = strcspn(text, stops);
    return name && strlen(name) == length && !strncmp(text, name, length);
}

static const char *next_item(const char *list)
{
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

bool chosen(const struct rung *rung)
{
    for (const char *at = options.rungs; at; at = next_item(at))
        if (starts_with(at, ",", rung->name) || starts_with(at, ",", "all"))
            return options.devices >> rung->device & 1;
    return false;
}

static void check_rung_names(void)
{
    for (const char *at = options.rungs; at; at = next_item(at)) {
        const struct rung *r = options.problem->rungs;
        while (r->name && !starts_with(at, ",", r->name))
            r++;
        if (!r->name && !starts_with(at, ",", "all"))
            die(BAD_INPUT, "there is no rung '%.*s'; try --list",
                (int)strcspn(at, ","), at);
    }
}

enum { SETS = 8 };
static struct set {
    const char *text; // "name=1,2,3"
    int values[LIST_LENGTH];
} sets[SETS];
static int set_count, thread_list[LIST_LENGTH];

const int *values_to_try(const struct knob *knob)
{
    for (int s = set_count - 1; s >= 0; s--)
        if (starts_with(sets[s].text, "=", knob->name))
            return sets[s].values;
    return knob->tried;
}

int value_here(int value)
{
    return value < 0 ? -value * gpu_multiprocessors() : value;
}

const int *threads_to_try(const struct rung *rung)
{
    static const int one[] = {1, 0};
    if (!thread_list[0])
        thread_list[0] = omp_get_max_threads();
    return rung->threaded ? thread_list : one;
}

static void check_value(const struct rung *r, const struct knob *k, int value)
{
    bool allowed = value <= k->most;
    for (const int *v = k->tried; *v; v++)
        allowed |= *v == value;
    if (!allowed)
        die(BAD_INPUT, "%s cannot take %s=%d; try --list", r->name, k->name,
            value);
}

static void check_set(const struct set *set)
{
    bool used = false;
    for (const struct rung *r = options.problem->rungs; r->name; r++)
        for (const struct knob *k = r->knobs; k < r->knobs + KNOBS; k++)
            if (chosen(r) && starts_with(set->text, "=", k->name)) {
                used = true;
                for (const int *v = set->values; *v; v++)
                    check_value(r, k, *v);
            }
    if (!used)
        die(BAD_INPUT, "no chosen rung has the knob in '%s'", set->text);
}

static void add_set(const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals || set_count == SETS)
        die(BAD_INPUT, "--set takes KNOB=N,..., up to %d times", SETS);
    sets[set_count].text = text;
    number_list(sets[set_count++].values, equals + 1, "--set", INT_MAX);
}

void set_knob(const char *name, const char *values)
{
    if (set_count == SETS)
        die(BAD_INPUT, "at most %d knobs can be set", SETS);
    sets[set_count].text = name;
    number_list(sets[set_count++].values, values, name, INT_MAX);
}

void check_knobs(void)
{
    for (int s = 0; s < set_count; s++)
        check_set(&sets[s]);
}

bool knob_is_set(const char *name)
{
    const struct knob unset = {.name = name};
    return values_to_try(&unset)[0] != 0;
}

static void take_extra(const struct extra *extra, const char *text)
{
    for (const char *item = text; extra->choices;) {
        size_t length = strcspn(item, ",");
        const char *at = extra->choices;
        while (at &&
               (strcspn(at, ",") != length || memcmp(at, item, length) != 0))
            at = next_item(at);
        if (!at)
            die(BAD_INPUT, "--%s must be one of %s, not '%.*s'", extra->name,
                extra->choices, (int)length, item);
        item = next_item(item);
        if (!item)
            break;
    }
    if (extra->value)
        *extra->value = text;
    else
        set_knob(extra->name, text);
}

static void take_grid_limits(const char *text)
{
    int list[LIST_LENGTH] = {0};
    number_list(list, text, "--grid-limit", INT_MAX);
    if (list[1] && (!list[2] || list[3]))
        die(BAD_INPUT, "--grid-limit takes one number or three");
    for (int d = 0; d < 3; d++)
        options.grid_limits[d] = list[1] ? list[d] : d > 0 ? list[0] : 0;
}

static void take_option(int code, const char *text)
{
    struct options *o = &options;
    switch (code) {
    case 's': o->sizes = text; break;
    case 'r': o->rungs = text, o->named = true; break;
    case 'c': o->small = true; break;
    case 'C': o->large = true; break;
    case 'w': o->sweep = true; break;
    case 'k': add_set(text); break;
    case 't': number_list(thread_list, text, "--threads", 1024); break;
    case 'n': o->repeat = (int)number(&text, "", "--repeat", 1, 1000000); break;
    case 'W': o->warm = true; break;
    case 'P': o->pinned = true; break;
    case 'S': o->seed = number(&text, "", "--seed", 0, UINT64_MAX); break;
    case 'v': o->csv = true; break;
    case 'N': o->counting = true; break;
    case 'p': o->profile = simulator_profile(); break;
    case 'g': take_grid_limits(text); break;
    case 'G': simulator_choose_card(text); break;
    case 'm': o->may_skip = true; break;
    case 'l': o->list = true; break;
    case 'h': o->help = true; break;
    case 'd':
        if (strcmp(text, "cpu") != 0 && strcmp(text, "gpu") != 0)
            die(BAD_INPUT, "--device must be cpu or gpu, not '%s'", text);
        o->devices = 1U << (*text == 'g' ? GPU : CPU);
        break;
    default: take_extra(&o->problem->extras[code - FIRST_EXTRA], text);
    }
}

void parse_options(const struct problem *problem, int argc, char **argv)
{
    options.problem = problem;
    // list the names for getopt_long
    struct option names[FLAGS + EXTRAS + 1] = {0}, *name = names;
    for (const struct flag *f = flags; f < flags + FLAGS; f++)
        *name++ = (struct option){f->name, *f->value != '\0', NULL, f->code};
    for (int e = 0; e < EXTRAS && problem->extras[e].name; e++)
        *name++ = (struct option){problem->extras[e].name, required_argument,
                                  NULL, FIRST_EXTRA + e};
    for (int code; (code = getopt_long(argc, argv, ":h", names, NULL)) >= 0;) {
        if (code == '?' || code == ':')
            die(BAD_INPUT, "%s; try --help", complaint(code, argv));
        take_option(code, optarg);
    }
    options.count = argc - optind;
    options.arguments = argv + optind;
    // check the options against one another
    if (options.count && options.sizes)
        die(BAD_INPUT, "give either --size or plain arguments, not both");
    if (options.count && !problem->course)
        take_arguments_as_size();
    else if (options.count && (options.small || options.large))
        die(BAD_INPUT, "a check takes --size, not plain arguments");
    size_t size[DIMENSIONS];
    for (const char *list = options.sizes; list && next_size(&list, size);)
        continue; // a bad size is refused before the good ones have run
    if (options.pinned && !problem->layout)
        die(BAD_INPUT, "--pinned does not apply to %s", problem->name);
    check_rung_names();
    check_knobs();
    options.counting &= !options.profile; // a profile has the counts
    options.sweep |= set_count || thread_list[0];
    options.timed = !options.small && !options.large && !simulated();
}

void print_help(void)
{
    const struct problem *p = options.problem;
    if (team_rank() != 0)
        return;
    printf("usage: %s [options] ", p->name);
    if (p->course)
        printf("%s\n", p->course_usage);
    else
        printf("[%s]\n", p->dimensions);
    printf("%s\nA size is given as %s.\n\n", p->about, p->dimensions);
    for (int e = 0; e < EXTRAS && p->extras[e].name; e++)
        printf("  --%-11s %-11s %s\n", p->extras[e].name, "VALUE",
               p->extras[e].about);
    for (const struct flag *f = flags; f < flags + FLAGS; f++)
        printf("  --%-11s %-11s %s\n", f->name, f->value, f->about);
    puts("\nExit status: 0 right, 1 a wrong result, 2 bad usage or input.");
}
