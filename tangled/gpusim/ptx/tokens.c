// Tangled from the chapter sim-ptx; edit that.
#include "gpusim/ptx/tokens.h"
#include <ctype.h>

void broken(const struct reader *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stop(BAD_USAGE, "%s:%d: broken PTX: %s", r->module->path, r->line,
         text_of(format, arguments));
}

static const char *past_blanks(struct reader *r, const char *c)
{
    for (bool comment = false; *c; c++) {
        r->line += *c == '\n';
        if (c[0] == (comment ? '*' : '/') && c[1] == (comment ? '/' : '*'))
            comment = !comment, c++;
        else if (!comment && c[0] == '/' && c[1] == '/')
            c += strcspn(c, "\n") - 1;
        else if (!comment && !isspace((unsigned char)*c))
            break;
    }
    return c;
}

static bool in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '%';
}

void advance(struct reader *r)
{
    const char *c = r->token = past_blanks(r, r->rest);
    if (*c == '"') {
        for (c++; *c != '"'; c += 1 + (c[0] == '\\' && c[1]))
            if (!*c || *c == '\n')
                broken(r, "a string is never closed");
        c++;
    } else if (in_word(*c) || *c == '.') {
        for (c++; in_word(*c) || (*c == '.' && *r->token != '.') ||
                  (c[0] == ':' && c[1] == ':');)
            c += 1 + (*c == ':');
    } else if (*c) {
        c++;
    }
    r->rest = c;
}

bool at(const struct reader *r, const char *token)
{
    size_t length = r->rest - r->token;
    return strncmp(token, r->token, length) == 0 && !token[length];
}

bool at_name(const struct reader *r)
{
    return in_word(*r->token) && !isdigit((unsigned char)*r->token);
}

bool accept_token(struct reader *r, const char *token)
{
    bool found = at(r, token);
    if (found)
        advance(r);
    return found;
}

static _Noreturn void expected(const struct reader *r, const char *what)
{
    if (!*r->token)
        broken(r, "expected %s, but the file ends", what);
    if (!isprint((unsigned char)*r->token))
        broken(r, "expected %s, not the byte 0x%02x", what, *r->token & 0xff);
    broken(r, "expected %s, not '%.*s'", what, (int)MIN(r->rest - r->token, 60),
           r->token);
}

void expect(struct reader *r, const char *token)
{
    if (!accept_token(r, token))
        expected(r, text("'%s'", token));
}

char *take_token(struct reader *r)
{
    char *token = zeroed(r->rest - r->token + 1, 1);
    memcpy(token, r->token, r->rest - r->token);
    advance(r);
    return token;
}

char *take_name(struct reader *r)
{
    if (!at_name(r))
        expected(r, "a name");
    return take_token(r);
}

void skip_past(struct reader *r, const char *token)
{
    for (int depth = 0; *r->token && (depth > 0 || !at(r, token)); advance(r))
        depth += at(r, "{") - at(r, "}");
    expect(r, token);
}

static struct term take_literal(struct reader *r)
{
    if (!isdigit((unsigned char)*r->token))
        expected(r, "a number");
    const char *c = r->token;
    char *end, form = c[0] == '0' ? (char)tolower((unsigned char)c[1]) : '\0';
    struct term t = {.kind = INTEGER};
    if (form == 'f' || form == 'd' || form == 'b') {
        t.kind = form == 'f' ? SINGLE : form == 'd' ? REAL : INTEGER;
        t.value = strtoull(c + 2, &end, form == 'b' ? 2 : 16);
    } else if (memchr(c, '.', r->rest - c)) {
        double x = strtod(c, &end);
        t.kind = REAL, memcpy(&t.value, &x, sizeof x);
    } else {
        t.value = strtoull(c, &end, 0);
    }
    if (end + (*end == 'U') < r->rest)
        expected(r, "a number");
    r->rest = end + (*end == 'U');
    advance(r);
    return t;
}

static uint64_t apply(const struct reader *r, char operator, uint64_t a,
                      uint64_t b)
{
    if (operator== '/' &&(!b || b == UINT64_MAX))
        broken(r, "a constant is divided by %d", (int)b);
    switch (operator) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return a << b % 64;
    case '>': return (int64_t)a >> b % 64;
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default: return (int64_t)a / (int64_t)b;
    }
}

static struct term take_expression(struct reader *r, int least, int depth)
{
    static const char operators[] = "|^&<>+-*/",
                      strengths[] = {1, 2, 3, 4, 4, 5, 5, 6, 6};
    struct term t;
    if (depth > 64)
        broken(r, "an expression is nested too deeply");
    if (accept_token(r, "(")) {
        t = take_expression(r, 0, depth + 1);
        expect(r, ")");
    } else if (accept_token(r, "~")) {
        t = take_expression(r, 7, depth + 1), t.value = ~t.value;
    } else if (accept_token(r, "-")) {
        t = take_expression(r, 7, depth + 1);
        t.value = t.kind == INTEGER
                      ? -t.value
                      : t.value ^ 1ULL << (t.kind == SINGLE ? 31 : 63);
    } else {
        t = take_literal(r);
    }
    for (const char *o; *r->token && (o = strchr(operators, *r->token)) &&
                        strengths[o - operators] > least;) {
        if ((*o == '<' || *o == '>') && *r->rest != *o)
            break;
        r->rest += *o == '<' || *o == '>';
        advance(r);
        t.value = apply(
            r, *o, t.value,
            take_expression(r, strengths[o - operators], depth + 1).value);
    }
    return t;
}

struct term take_number(struct reader *r)
{
    return take_expression(r, 0, 0);
}

uint64_t take_count(struct reader *r, uint64_t most)
{
    struct term t = take_number(r);
    if (t.kind != INTEGER || t.value > most)
        broken(r, "expected a whole number up to %ju", (uintmax_t)most);
    return t.value;
}

int64_t take_offset(struct reader *r)
{
    uint64_t sum = 0;
    while (accept_token(r, "+") || at(r, "-"))
        sum += take_number(r).value;
    return (int64_t)sum;
}
