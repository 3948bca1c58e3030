// Tangled from the chapter simulator; edit that.
// What the user asked gpusim to do.
#pragma once
#include "gpusim/base/settings.h"

struct words {
    const char **list; // always ends with a NULL
    size_t count;
};
void add(struct words *, const char *);

struct order {
    struct settings settings;
    struct words ours, nvcc, paths;
    const char *const *arguments;            // for the program
    const char *output, *rules, *first_file; // of -o, and of -MF
    bool links, device_only, absolute, names_compiler;
};
struct order read_order(const char *const *words);
void build(const struct order *, const char *output, const char *folder);
#define STAND_IN "libcudart_static.a"
int examine_ptx(const char *path);
bool is_nvidias(const char *library);
char *read_file(const char *path, size_t *bytes);
void protect_files(const struct order *);
// A temporary folder, which is removed however this process ends.
const char *make_scratch(void);
void remove_scratch(void);
