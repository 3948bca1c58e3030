// Tangled from the chapter sim-ptx; edit that.
// A PTX module, as it was written.
#pragma once
#include "gpusim/base/places.h"

enum space { GLOBAL, SHARED, LOCAL, CONSTANT, PARAMETER, GENERIC };
#define SPACE_NAMES "global shared local const param"

struct type {
    const char *name;
    char family;            // b, u, s or f; p for a predicate
    int bytes, parts;       // f16x2 has 4 bytes in 2 parts
    int exponent, fraction; // bits, in each part of a floating type
};
const struct type *type_named(const char *name, size_t length);

struct relocation {
    size_t at;
    const char *name;
    int64_t addend;
    int bytes, shift; // which bytes of the address to store
};

struct variable {
    const char *name;
    enum space space;
    size_t bytes, alignment;
    bool external, managed;
    uint8_t *initial; // the first bytes; the rest are zero
    size_t initial_bytes, relocation_count;
    struct relocation *relocations;
    uint64_t address; // in global memory, once it has been given one
};

struct term {
    enum {
        SINK,
        REGISTER,
        INTEGER,
        SINGLE,
        REAL,
        VARIABLE,
        FUNCTION,
        LABEL,
        SPECIAL
    } kind;
    bool negated;
    uint64_t value; // a number's bits, or a register's or a statement's index
    const void *named; // a variable, a function, or a name
};

struct phrase { // an operand
    struct term *terms;
    int count;
    char bracket;   // '[', '{', '(' or none
    int64_t offset; // as in [%rd1+16]
};

struct statement {
    const char *opcode;
    struct term guard; // SINK if there is none
    struct phrase *operands;
    int count, line;   // the line of the PTX
    site site, caller; // the second, if it was inlined from another line
    bool toolkit;      // it was inlined from one of NVIDIA's headers
};

struct function {
    const char *name;
    struct module *module;
    bool kernel;
    struct variable **parameters; // what it returns comes first
    int parameter_count, results;
    unsigned most_threads, exact_threads, cluster[3]; // 0 if it does not say
    const char *body;                                 // NULL if it has none
    int body_line;
    struct statement *statements;
    int statement_count, register_count;
    uint8_t *register_bytes; // 0 for a predicate
};

struct module {
    const char *path, *source;
    int target; // 90 for sm_90
    void *names_of_variables, *names_of_functions, *files;
    struct variable **variables;
    struct function **functions;
    int variable_count, function_count;
    struct module *next_linked; // a ring, if compiled with -rdc
};

struct module *read_module(const char *path, const char *source);
void read_body(struct function *);
// These prefer a definition, in any linked module, to a declaration.
struct variable *find_variable(const struct module *, const char *name);
struct function *find_function(const struct module *, const char *name);
