// Tangled from the chapter sim-ptx; edit that.
// Lines of source, in kernels and on the host.
#pragma once
#include "gpusim/base/base.h"

typedef uint16_t site; // 0 is a line of the toolkit's, or an unknown one
site site_of(const char *path, unsigned line);
const char *site_name(site); // FILE:LINE
const char *site_path(site);
unsigned site_line(site);
bool in_toolkit(const char *path);

struct trace {
    int depth;
    site in_script; // in place of the calls, if an interpreter made them
    void *calls[48];
};
extern _Thread_local site script_line; // of the present call, or 0
void take_trace(struct trace *);
// The n'th of the user's own lines in it, from the innermost; NULL if none.
const char *line_in(const struct trace *, int n);
const char *trace_name(const struct trace *); // the first, or a stand-in

char *plain_name(const char *mangled); // of a kernel or a variable
