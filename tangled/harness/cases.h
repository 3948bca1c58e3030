// Tangled from the chapter harness; edit that.
// For a program whose cases and answers are text.
#pragma once
#include "harness/course.h"
#include "readers/output.h"
#include "readers/text.h"

typedef void printer(FILE *, const struct job *);
typedef struct job *case_reader(struct reader *, size_t *size);

// A NULL path means standard input, or standard output.
struct job *read_case(const char *path, case_reader *, size_t *size);
void write_text(const char *path, printer *, const struct job *);
// Runs solve: once if `timed`, and otherwise with no clock. Reports any fault.
struct outcome solve_case(struct job *, const size_t *size, bool timed);
// From one file to another, or between the standard streams if `paths` is NULL.
bool answer_case(char **paths, case_reader *, printer *);
// Serves --generate SIZE [FILE].
bool generate_case(const char *size, int count, char **arguments, printer *);
