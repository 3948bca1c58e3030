// Tangled from the chapter sim-ptx; edit that.
#include "gpusim/ptx/tokens.h"
#include <ctype.h>
#include <stdio.h>

enum { MOST_REGISTERS = 1 << 20 };

struct name {
    const char *name;
    int scope, run; // the number of registers in a run, or 0
    struct term term;
};

struct body {
    struct reader reader;
    struct function *function;
    struct name *names;
    int name_count, scope, scope_count, *parents;
    void *labels, *inlined;
    struct users_lines {
        site own, caller;
    } lines;
    bool toolkit;
};

static void declare(struct body *b, const char *name, int run, struct term t)
{
    APPEND(b->names, b->name_count) = (struct name){name, b->scope, run, t};
}

static void declare_variable(struct body *b, const struct variable *v)
{
    declare(b, v->name, 0, (struct term){.kind = VARIABLE, .named = v});
}

static void take_registers(struct body *b)
{
    struct reader *r = &b->reader;
    struct function *f = b->function;
    const struct type *type =
        *r->token == '.' ? type_named(r->token + 1, r->rest - r->token - 1)
                         : NULL;
    if (!type)
        broken(r, "a register needs a type");
    advance(r);
    do {
        const char *name = take_name(r);
        int run = 0;
        if (accept_token(r, "<"))
            run = (int)take_count(r, MOST_REGISTERS), expect(r, ">");
        if (f->register_count + run > MOST_REGISTERS)
            broken(r, "more than %d registers", MOST_REGISTERS);
        declare(b, name, run,
                (struct term){.kind = REGISTER, .value = f->register_count});
        for (int i = 0; i < MAX(run, 1); i++)
            APPEND(f->register_bytes, f->register_count) = type->bytes;
    } while (accept_token(r, ","));
    expect(r, ";");
}

static struct term meaning(const struct body *b, const char *name)
{
    for (int i = b->name_count - 1; i >= 0; i--) {
        const struct name *n = &b->names[i];
        if (!begins(name, n->name))
            continue;
        char *end = (char *)name + strlen(n->name);
        bool numbered = isdigit((unsigned char)*end);
        unsigned long index = numbered ? strtoul(end, &end, 10) : 0;
        struct term t = n->term;
        t.value += index;
        if (!*end && (numbered ? index < (unsigned)n->run : !n->run))
            return t;
    }
    const void *found;
    if (same(name, "_"))
        return (struct term){.kind = SINK};
    if ((found = find_variable(b->function->module, name)))
        return (struct term){.kind = VARIABLE, .named = found};
    if ((found = find_function(b->function->module, name)))
        return (struct term){.kind = FUNCTION, .named = found};
    if (same(name, "WARP_SZ"))
        return (struct term){.kind = INTEGER, .value = 32};
    return (struct term){*name == '%' || strchr(name, '.') ? SPECIAL : LABEL,
                         false, b->scope, text("%s", name)};
}

static struct term take_term(struct body *b)
{
    struct reader *r = &b->reader;
    bool negated = accept_token(r, "!");
    if (!at_name(r))
        return take_number(r);
    char *name = take_name(r);
    struct term t = meaning(b, name);
    free(name);
    t.negated = negated;
    return t;
}

static struct phrase take_operand(struct body *b, bool of_call)
{
    struct reader *r = &b->reader;
    struct phrase p = {0};
    const char *close = at(r, "[")              ? "]"
                        : at(r, "{")            ? "}"
                        : at(r, "(") && of_call ? ")"
                                                : NULL;
    if (close)
        p.bracket = *r->token, advance(r);
    if (!at(r, ")") || !close)
        do {
            bool inner = p.bracket == '[' && accept_token(r, "{");
            do
                APPEND(p.terms, p.count) = take_term(b);
            while (inner && accept_token(r, ","));
            if (inner)
                expect(r, "}");
            p.offset = (int64_t)((uint64_t)p.offset + take_offset(r));
        } while (accept_token(r, close ? "," : "|"));
    if (close)
        expect(r, close);
    if (p.count > 1024)
        broken(r, "an operand has more than 1024 terms");
    return p;
}

static void take_statement(struct body *b)
{
    struct reader *r = &b->reader;
    struct function *f = b->function;
    struct statement s = {
        .line = r->line, b->lines.own, b->lines.caller, b->toolkit};
    if (accept_token(r, "@") && (s.guard = take_term(b)).kind != REGISTER)
        broken(r, "a guard must be a register");
    s.opcode = take_name(r);
    if (accept_token(r, ":")) {
        *entry(&b->labels, text("%d %s", b->scope, s.opcode)) =
            text("%d", f->statement_count);
        s.opcode = "label";
        if (accept_token(r, ".callprototype") ||
            accept_token(r, ".calltargets"))
            skip_past(r, ";");
        if (!accept_token(r, ".branchtargets")) {
            APPEND(f->statements, f->statement_count) = s;
            return;
        }
    }
    while (*r->token == '.')
        s.opcode = text("%s%s", s.opcode, take_token(r));
    if (!at(r, ";"))
        do
            APPEND(s.operands, s.count) =
                take_operand(b, begins(s.opcode, "call"));
        while (accept_token(r, ","));
    expect(r, ";");
    APPEND(f->statements, f->statement_count) = s;
}

static const char *take_place(struct reader *r, char *key, unsigned *line)
{
    unsigned file = take_count(r, INT32_MAX);
    *line = take_count(r, INT32_MAX);
    sprintf(key, "%u", file);
    const char *path = look_up(&r->module->files, key);
    sprintf(key, "%u %u %u", file, *line, (unsigned)take_count(r, INT32_MAX));
    return path;
}

static void take_location(struct body *b)
{
    struct reader *r = &b->reader;
    char here[40], call[40];
    unsigned line, unused;
    const char *path = take_place(r, here, &line);
    const struct users_lines *outer = NULL;
    if (accept_token(r, ",")) {
        skip_past(r, "inlined_at");
        take_place(r, call, &unused);
        outer = look_up(&b->inlined, call);
    }
    if (line == 0) // code that the compiler has moved or merged
        return;
    b->toolkit = !path;
    b->lines = outer ? *outer : (struct users_lines){0};
    if (path && b->lines.own &&
        (!b->lines.caller || !same(site_path(b->lines.own), path)))
        b->lines.caller = b->lines.own;
    if (path)
        b->lines.own = site_of(path, line);
    void **kept = entry(&b->inlined, here);
    free(*kept);
    *kept = copy_of(&b->lines, sizeof b->lines);
}

static void find_label(struct body *b, struct term *t)
{
    for (int scope = (int)t->value; scope >= 0; scope = b->parents[scope]) {
        char *key = text("%d %s", scope, (const char *)t->named);
        const char *index = look_up(&b->labels, key);
        free(key);
        if (index) {
            t->value = strtoul(index, NULL, 10);
            return;
        }
    }
    broken(&b->reader, "%s is not declared", (const char *)t->named);
}

static void take_one(struct body *b)
{
    struct reader *r = &b->reader;
    if (accept_token(r, "{")) {
        APPEND(b->parents, b->scope_count) = b->scope;
        b->scope = b->scope_count - 1;
    } else if (accept_token(r, "}")) {
        while (b->name_count && b->names[b->name_count - 1].scope == b->scope)
            b->name_count--;
        b->scope = b->parents[b->scope];
    } else if (accept_token(r, ".reg")) {
        take_registers(b);
    } else if (accept_token(r, ".loc")) {
        take_location(b);
    } else if (accept_token(r, ".pragma")) {
        skip_past(r, ";");
    } else if (*r->token == '.') {
        declare_variable(b, take_variable(r));
        expect(r, ";");
    } else if (!accept_token(r, ";")) {
        take_statement(b);
    }
}

void read_body(struct function *f)
{
    if (f->statements)
        return;
    struct body b = {{f->module, f->body, f->body, f->body_line},
                     .function = f};
    APPEND(b.parents, b.scope_count) = -1;
    for (int i = 0; i < f->parameter_count; i++)
        declare_variable(&b, f->parameters[i]);
    for (advance(&b.reader); b.scope >= 0;)
        take_one(&b);
    APPEND(f->statements, f->statement_count) = (struct statement){
        .opcode = "ret", .line = b.reader.line, .site = b.lines.own};
    for (const struct statement *s = f->statements;
         s < f->statements + f->statement_count; s++)
        for (int i = 0; i < s->count; i++)
            for (int j = 0; j < s->operands[i].count; j++)
                if (s->operands[i].terms[j].kind == LABEL)
                    b.reader.line = s->line,
                    find_label(&b, &s->operands[i].terms[j]);
    free(b.names), free(b.parents);
}
