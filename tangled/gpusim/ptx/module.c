// Tangled from the chapter sim-ptx; edit that.
#include "gpusim/ptx/tokens.h"

#define MOST_BYTES (1ULL << 40)

static void take_attribute(struct reader *r, struct variable *v)
{
    const char *word = r->token + 1;
    size_t length = r->rest - word;
    const struct type *type = type_named(word, length);
    int space = position(word, length, SPACE_NAMES);
    int vector = position(word, length, "v2 v4 v8");
    advance(r);
    if (type)
        v->bytes *= type->bytes;
    else if (vector >= 0)
        v->bytes <<= vector + 1;
    else if (space >= 0 && v->space == GENERIC) // a later one follows .ptr
        v->space = space;
    else if (position(word, length, "align") == 0)
        v->alignment = take_count(r, 1 << 16);
    else if (position(word, length, "attribute") == 0)
        v->managed = begins(r->rest, ".managed"), skip_past(r, ")");
    else if (position(word, length, "reg tex texref samplerref surfref") >= 0)
        stop(NOT_SIMULATED, "%s:%d: a .%.*s variable is not simulated",
             r->module->path, r->line, (int)length, word);
    else if (space < 0 && position(word, length, "ptr") < 0)
        broken(r, "'.%.*s' is no part of a declaration", (int)length, word);
}

static struct variable *take_declaration(struct reader *r, size_t *element)
{
    struct variable *v = zeroed(1, sizeof *v);
    *v = (struct variable){.space = GENERIC, .bytes = 1};
    while (*r->token == '.')
        take_attribute(r, v);
    if (v->space == GENERIC || v->bytes < 1 || v->bytes > 128)
        broken(r, "a declaration needs one state space and one type");
    v->alignment = v->alignment ? v->alignment : v->bytes;
    if (v->alignment & (v->alignment - 1))
        broken(r, "an alignment must be a power of two");
    *element = v->bytes;
    v->name = take_name(r);
    for (; accept_token(r, "["); expect(r, "]"))
        v->bytes *=
            at(r, "]") ? 0 : take_count(r, MOST_BYTES / MAX(v->bytes, 1));
    return v;
}

struct variable *take_variable(struct reader *r)
{
    size_t element;
    return take_declaration(r, &element);
}

static void take_address(struct reader *r, struct variable *v, int bytes,
                         int shift)
{
    bool generic = accept_token(r, "generic");
    if (generic)
        expect(r, "(");
    struct relocation place = {v->initial_bytes, take_name(r), 0, bytes, shift};
    if (generic)
        expect(r, ")");
    place.addend = take_offset(r);
    APPEND(v->relocations, v->relocation_count) = place;
}

static void take_value(struct reader *r, struct variable *v, size_t element)
{
    struct term t = {0};
    if (element > sizeof t.value)
        broken(r, "a value is wider than 64 bits");
    if (at_name(r))
        take_address(r, v, (int)element, 0);
    else
        t = take_number(r);
    if (t.value && accept_token(r, "(")) {
        take_address(r, v, 1, __builtin_ctzll(t.value));
        expect(r, ")");
    }
    for (size_t i = 0; i < element; i++)
        APPEND(v->initial, v->initial_bytes) = (uint8_t)(t.value >> 8 * i);
}

static void take_global(struct reader *r, bool external)
{
    size_t element;
    struct variable *v = take_declaration(r, &element);
    v->external = external;
    if (accept_token(r, "="))
        while (!at(r, ";"))
            if (!accept_token(r, "{") && !accept_token(r, "}") &&
                !accept_token(r, ","))
                take_value(r, v, element);
    if (v->bytes && v->initial_bytes > v->bytes)
        broken(r, "%s has more values than room", v->name);
    expect(r, ";");
    v->bytes = MAX(v->bytes, v->initial_bytes);
    *entry(&r->module->names_of_variables, v->name) = v;
    APPEND(r->module->variables, r->module->variable_count) = v;
}

static void take_parameters(struct reader *r, struct function *f)
{
    if (!accept_token(r, "("))
        return;
    for (; !accept_token(r, ")"); accept_token(r, ",")) {
        struct variable *v = take_variable(r);
        if (v->bytes > 1 << 20)
            broken(r, "the parameter %s is too large", v->name);
        APPEND(f->parameters, f->parameter_count) = v;
    }
}

static void take_promise(struct reader *r, struct function *f)
{
    unsigned unused, *promise = at(r, ".maxntid")   ? &f->most_threads
                                : at(r, ".reqntid") ? &f->exact_threads
                                                    : &unused;
    unsigned sides[] = {1, 1, 1}, count = 0;
    bool of_cluster = at(r, ".reqnctapercluster");
    if (accept_token(r, ".pragma")) {
        skip_past(r, ";");
        return;
    }
    advance(r);
    for (; *r->token >= '0' && *r->token <= '9'; accept_token(r, ","))
        sides[count++ % 3] = take_count(r, 1 << 20);
    *promise = sides[0] * sides[1] * sides[2];
    if (of_cluster)
        memcpy(f->cluster, sides, sizeof sides);
}

static void take_function(struct reader *r, bool kernel)
{
    struct function *f = zeroed(1, sizeof *f);
    *f = (struct function){.module = r->module, .kernel = kernel};
    if (!kernel)
        take_parameters(r, f);
    f->results = f->parameter_count;
    f->name = take_name(r);
    take_parameters(r, f);
    while (*r->token == '.')
        take_promise(r, f);
    if (!accept_token(r, ";")) {
        f->body = r->rest, f->body_line = r->line;
        expect(r, "{");
        skip_past(r, "}");
        APPEND(r->module->functions, r->module->function_count) = f;
    }
    void **known = entry(&r->module->names_of_functions, f->name);
    if (f->body || !*known)
        *known = f;
}

static void take_file(struct reader *r)
{
    char *number = text("%ju", (uintmax_t)take_count(r, INT32_MAX));
    if (*r->token != '"')
        broken(r, "a .file needs a name in quotes");
    char *path = take_token(r), *to = path;
    for (const char *c = path + 1; *c != '"'; c++) {
        bool octal = *c == '\\' && strspn(c + 1, "01234567") >= 3;
        if (octal)
            *to++ = (char)((c[1] & 7) * 64 + (c[2] & 7) * 8 + (c[3] & 7)),
            c += 3;
        else
            c += *c == '\\', *to++ = *c;
    }
    *to = '\0';
    *entry(&r->module->files, number) =
        *path && !in_toolkit(path) ? path : NULL;
    free(number);
    while (accept_token(r, ","))
        take_number(r);
}

static void take_header(struct reader *r)
{
    expect(r, ".version");
    take_number(r);
    expect(r, ".target");
    do {
        if (begins(r->token, "sm_"))
            r->module->target = (int)(strtol(r->token + 3, NULL, 10) % 1000);
        free(take_name(r));
    } while (accept_token(r, ","));
    expect(r, ".address_size");
    expect(r, "64");
}

struct module *read_module(const char *path, const char *source)
{
    struct module *m = zeroed(1, sizeof *m);
    *m = (struct module){.path = path, .source = source, .next_linked = m};
    struct reader *r = &(struct reader){m, source, source, 1};
    advance(r);
    take_header(r);
    while (*r->token) {
        bool external = accept_token(r, ".extern"), kernel = false;
        if (accept_token(r, ".visible") || accept_token(r, ".weak") ||
            accept_token(r, ".common"))
            continue;
        if ((kernel = accept_token(r, ".entry")) || accept_token(r, ".func"))
            take_function(r, kernel);
        else if (accept_token(r, ".file"))
            take_file(r);
        else if (accept_token(r, ".section"))
            advance(r), expect(r, "{"), skip_past(r, "}");
        else if (accept_token(r, ".pragma"))
            skip_past(r, ";");
        else
            take_global(r, external);
    }
    return m;
}

struct variable *find_variable(const struct module *m, const char *name)
{
    struct variable *v = look_up(&m->names_of_variables, name), *other;
    for (const struct module *n = m->next_linked;
         v && v->external && v->space != SHARED && n != m; n = n->next_linked)
        if ((other = look_up(&n->names_of_variables, name)))
            v = other;
    return v;
}

struct function *find_function(const struct module *m, const char *name)
{
    struct function *f = look_up(&m->names_of_functions, name), *other;
    for (const struct module *n = m->next_linked; f && !f->body && n != m;
         n = n->next_linked)
        if ((other = look_up(&n->names_of_functions, name)))
            f = other;
    return f;
}
