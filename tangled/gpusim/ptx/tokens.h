// Tangled from the chapter sim-ptx; edit that.
// Splitting PTX into words, numbers, strings and marks.
#pragma once
#include "gpusim/ptx/syntax.h"

struct reader {
    struct module *module;
    const char *token, *rest; // the token ends where the rest begins
    int line;
};

void advance(struct reader *);
bool at(const struct reader *, const char *token);
bool at_name(const struct reader *);
bool accept_token(struct reader *, const char *token);
void expect(struct reader *, const char *token);
char *take_token(struct reader *);
char *take_name(struct reader *);
struct term take_number(struct reader *);
uint64_t take_count(struct reader *, uint64_t most);
int64_t take_offset(struct reader *); // +16, +-16 or nothing
void skip_past(struct reader *, const char *token);
_Noreturn void broken(const struct reader *, const char *format, ...) PRINTF(2);

struct variable *take_variable(struct reader *); // up to its = or ;
