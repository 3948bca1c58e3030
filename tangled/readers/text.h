// Tangled from the chapter readers; edit that.
// Reading numbers from text. Any fault ends the program with one line.
#pragma once
#include "basics/base.h"
#include <stdio.h>

enum { BUFFERED = 1 << 16 };

struct reader {
    FILE *file;
    const char *name;
    size_t line, column;           // of the last character read
    size_t word_line, word_column; // of the last word
    char word[128];
    size_t at, end; // the part of the buffer that has not been read
    char buffer[BUFFERED + 32];
};

// A NULL path means standard input.
void reader_open(struct reader *, const char *path);
int64_t read_integer(struct reader *, const char *what, int64_t least,
                     int64_t most);
float read_float(struct reader *, const char *what);
double read_double(struct reader *, const char *what);
// The next line that is not blank, trimmed and cut to fit r->word. False at
// the end of the file.
bool read_line(struct reader *);
// Fails now if the rest of the file is too short to hold `count` numbers.
void reader_expect(struct reader *, double count, const char *what);
// Fails if any word is left.
void reader_close(struct reader *);
