// Tangled from the chapter sim-ptx; edit that.
// Memory, text, tables of names, other programs, and findings.
#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PRINTF(n) __attribute__((format(printf, n, (n) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(n, step) (((n) + (step)-1) / (step) * (step))

#define UNUSED __attribute__((unused))
#define INLINED static inline __attribute__((always_inline))

void *zeroed(size_t count, size_t each);
void *aligned_zeros(size_t bytes); // starting at a line of the host's cache
void *copy_of(const void *, size_t bytes);
void *reserve(size_t bytes); // zeros that take no memory until they are used
void unreserve(void *, size_t bytes);
void *with_room(void *array, size_t count, size_t each);
// Adds an element to an array that grows as needed, and stands for it.
#define APPEND(array, count)                                            \
    (*((array) = with_room(array, count, sizeof(__typeof__(*(array)))), \
       &(array)[(count)++]))

static inline void *as_pointer(uint64_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): it was one
}

char *text(const char *format, ...) PRINTF(1);
char *text_of(const char *format, va_list arguments);
bool same(const char *a, const char *b);
bool begins(const char *string, const char *start);
bool ends(const char *string, const char *end);
// The position of a word in a list with spaces between its words, or -1.
int position(const char *word, size_t length, const char *list);

void **entry(void **table, const char *name); // made, as NULL, if it is new
void *look_up(void *const *table, const char *name);

// Returns the exit status. `said` gets both of the program's outputs.
int run_tool(const char *const *command, char **said);
// Whether nothing is there to lose, or else a file that starts with this text.
bool may_replace(const char *path, const char *start);
char *read_whole(const char *path, size_t *bytes); // NULL, with errno set
double seconds_now(void);

enum { FAULTY = 1, BAD_USAGE, NOT_SIMULATED, WORSE }; // exit statuses
struct finding {
    int status;
    char *text;
};
// Abandons the innermost `attempt`. If there is none, it ends the process.
_Noreturn void stop(int status, const char *format, ...) PRINTF(2);
// NULL if the function returns, and otherwise why it was stopped.
struct finding *attempt(void (*function)(void *), void *argument);
_Noreturn void conclude(const struct finding *); // prints it, and exits
void say(const char *format, ...) PRINTF(1);

extern struct style { // of the messages
    bool one_line;    // as the book's harness has them
    const char *root; // a folder that they leave out of paths
    void (*before_concluding)(void);
    void (*on_conclusion)(const struct finding *); // once it is printed
} style;
