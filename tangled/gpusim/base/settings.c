// Tangled from the chapter sim-ptx; edit that.
#include "gpusim/base/settings.h"
#include <ctype.h>
#include <errno.h>
#include <unistd.h>

// clang-format off
#define H100 {"h100", "H100", 90, 132, 2048, 32, 228, 1024, \
              80, 51200, 1980, 2619, 5120}
static const struct card cards[] = {
    {"t4", "T4", 75, 40, 1024, 16, 64, 0, 15, 4096, 1590, 5001, 256},
    {"a100", "A100", 80, 108, 2048, 32, 164, 1024, 40, 40960, 1410, 1215, 5120},
    {"rtx4090", "RTX 4090", 89, 128, 1536, 24, 100, 1024,
     24, 73728, 2520, 10501, 384},
    H100};
const struct settings default_settings = {
    H100, .gpus = 1, .seed = 1, .tolerance = 2,
    .grid_limits = {INT32_MAX, 65535, 65535}};
// clang-format on

bool choose_card(struct settings *s, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(cards); i++)
        if (same(cards[i].name, name)) {
            s->card = cards[i];
            return true;
        }
    return false;
}

static uint64_t whole(const char *name, const char *value, uint64_t least,
                      uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t n = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || errno || n < least ||
        n > most)
        stop(BAD_USAGE, "gpusim: %s takes a number from %ju to %ju, not '%s'",
             name, (uintmax_t)least, (uintmax_t)most, value);
    return n;
}

static void turn_off(struct settings *s, const char *list)
{
    do {
        int length = (int)strcspn(list, ",");
        int check = position(list, length, CHECK_NAMES " races");
        if (check < 0)
            stop(BAD_USAGE, "gpusim: there is no check '%.*s'\nthey are: %s",
                 length, list, CHECK_NAMES " races");
        for (int c = 0; c < CHECKS; c++)
            s->off[c] |= c == check || (check == CHECKS && c >= SHARED_RACES &&
                                        c <= STREAM_RACES);
        list += length;
    } while (*list++);
}

static const char *chosen_nvcc;

int take_option(struct settings *s, const char *const *words)
{
    enum {
        CARD,
        GPUS,
        SEED,
        WORKERS,
        NO_CHECK,
        IGNORE_BARRIER,
        NVCC,
        TOLERANCE,
        JSON,
        BASELINE,
        CSV,
        SAMPLE
    };
    if (same(words[0], "--profile"))
        return s->counting = s->profiling = s->prints_profile = true;
    size_t length = strcspn(words[0], "=");
    int option = position(
        words[0], length,
        "--card --gpus --seed --workers --no-check --ignore-barrier --nvcc "
        "--tolerance --json --baseline --csv --sample");
    if (option < 0)
        return 0;
    const char *value = words[0][length] ? words[0] + length + 1 : words[1];
    if (!value)
        stop(BAD_USAGE, "gpusim: %s needs a value", words[0]);
    if (option == CARD && !choose_card(s, value))
        stop(BAD_USAGE,
             "gpusim: the cards are t4, a100, rtx4090 and h100, not '%s'",
             value);
    if (option == GPUS)
        s->gpus = (int)whole("--gpus", value, 1, MOST_GPUS);
    if (option == SEED)
        s->seed = whole("--seed", value, 0, UINT64_MAX);
    if (option == WORKERS)
        s->workers = (int)whole("--workers", value, 1, 256);
    if (option == NO_CHECK)
        turn_off(s, value);
    if (option == IGNORE_BARRIER) {
        const char *colon = strrchr(value, ':');
        whole("--ignore-barrier FILE:LINE", colon ? colon + 1 : "", 1,
              INT32_MAX);
        s->ignored_barrier = value;
    }
    if (option == NVCC)
        chosen_nvcc = value;
    if (option == TOLERANCE)
        s->tolerance = (int)whole("--tolerance", value, 0, 1000);
    if (option == JSON || option == BASELINE || option == CSV)
        *(option == JSON  ? &s->json
          : option == CSV ? &s->csv
                          : &s->baseline) = value;
    if (option == SAMPLE) {
        s->sample = whole("--sample", value, 1, INT32_MAX);
        turn_off(s, "races,uninitialised");
    }
    if (option >= JSON)
        s->counting = s->profiling = true;
    s->prints_profile |= option >= CSV;
    return words[0][length] ? 1 : 2;
}

const char *nvcc_path(void)
{
    if (chosen_nvcc)
        return chosen_nvcc;
    return access(FOUND_NVCC, X_OK) == 0 ? FOUND_NVCC : "nvcc";
}
