// Tangled from the chapter sim-driver; edit that.
#include "gpusim/checks/checks.h"
#include "gpusim/driver/driver.h"

struct driver driver;

// The marker, the folder of the build, and the options; each ends in a zero.
static volatile char built_with[BUILT_WITH_BYTES] = BUILT_WITH;

static void take_options(struct settings *s, char *list, size_t length)
{
    const char **words = NULL;
    size_t count = 0;
    for (char *word = list; word < list + length; word += strlen(word) + 1)
        if (*word)
            APPEND(words, count) = word;
    APPEND(words, count) = NULL;
    for (int i = 0, taken; words[i]; i += taken)
        if (!(taken = take_option(s, words + i)))
            stop(BAD_USAGE, "gpusim: GPUSIM holds '%s', which is not an option",
                 words[i]);
    free(words);
}

static void join_run(struct settings *s)
{
    size_t bytes;
    const char *folder = getenv(RUN_FOLDER);
    char *all = folder ? read_whole(text("%s/options", folder), &bytes) : NULL;
    if (!all)
        return;
    driver.run = text("%s", folder), style.root = all;
    take_options(s, all + strlen(all), bytes - strlen(all));
    s->csv = s->json = s->baseline = NULL;
}

__attribute__((constructor(101))) EXPORTED void gpusim_start(void)
{
    static char copy[BUILT_WITH_BYTES];
    struct settings settings = default_settings;
    if (driver.device) // several of a program's libraries have a copy of ours
        return;
    join_run(&settings);
    for (size_t i = 0; i < sizeof copy; i++)
        copy[i] = built_with[i];
    char *root = copy + strlen(copy) + 1, *options = strchr(root, '\0');
    style.root = *root ? root : style.root;
    take_options(&settings, options, copy + sizeof copy - options);
    options = text("%s", getenv("GPUSIM") ? getenv("GPUSIM") : "");
    size_t length = strlen(options);
    for (char *rest = options; strsep(&rest, " \t\n");)
        continue;
    take_options(&settings, options, length);
    driver.host = add_checks(driver.device = new_device(&settings));
    prepare_profile(), show_progress();
    catch_signals(), watch_for_ignored_errors();
}
