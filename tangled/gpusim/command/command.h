// Tangled from the chapter simulator; edit that.
// What the user asked gpusim to do.
#pragma once
#include "gpusim/reports/reports.h"

struct words {
    const char **list; // always ends with a NULL
    size_t count;
};
void add(struct words *, const char *);

struct order {
    struct settings settings;
    struct words ours, nvcc, paths;
    struct words command; // to run as it is, if there is nothing to compile
    const char *const *arguments;            // for the program
    const char *output, *rules, *first_file; // of -o, and of -MF
    bool links, device_only, absolute, names_compiler, verbose, is_script;
};
struct order read_order(const char *const *words);
void build(const struct order *, const char *output, const char *folder);
// The folder that paths are named from, and our options; each ends in a zero.
const char *packed_options(const struct order *, size_t *bytes);
int run_command(const struct order *, const char *folder);

const char *own_file(const char *name); // beside this program; "" for itself
const char *cache_folder(void);
const char *toolkit(const struct settings *);
void offer_libraries(const char *folder);
char *redirect_settings(char *said, const char *toolkit);

void write_file(const char *path, const char *content, size_t bytes, int mode);
int examine_ptx(const char *path);
bool is_nvidias(const char *library);
char *read_file(const char *path, size_t *bytes);
void protect_files(const struct order *);
// A temporary folder, which is removed however this process ends.
const char *make_scratch(void);
void remove_scratch(void);
void remove_tree(const char *);
