// Tangled from the chapter harness; edit that.
// What a program tells the harness, and what it may ask in return.
#pragma once
#include "basics/base.h"
#include "basics/random.h"

struct job;
struct job_arrays;
enum role { COURSE, BEYOND, PEER, CEILING, DEMO };
enum device { CPU, GPU };
enum { KNOBS = 2, LIST_LENGTH = 32 };
#define EACH_MULTIPROCESSOR(count) (-(count))

struct knob {
    const char *name;
    int tried[LIST_LENGTH]; // ends at the first zero
    int most;
};

struct rung {
    const char *name;
    enum role role;
    enum device device;
    const char *needs;         // the library it is built with
    void (*run)(struct job *); // NULL in a build without that library
    const char *about;         // one line for --list
    bool threaded;             // it uses as many threads as OpenMP offers
    bool no_output;            // it is timed but leaves no answer
    bool once;                 // it runs for a set time, so once is enough
    bool by_the_host;          // on a GPU, but the host's speed counts too
    int kind;                  // free for the program's own use
    struct knob knobs[KNOBS];
    const char *(*obstacle)(void); // replaces the test for a usable GPU
    bool uploads, downloads; // it moves the inputs, or the outputs, itself
};
C_LINKAGE const char *gpu_sm_80_obstacle(void); // NULL on sm_80 or later

enum { DIMENSIONS = 6, EXTRAS = 12, NOTES = 6 };

struct verdict {
    bool right;
    double error;
    char why[160];
    bool excused;
    struct note {
        const char *name;
        double value;
    } notes[NOTES];
};

struct work {
    double amount;
    const char *unit; // "flop", "B", ...
};

struct extra { // an option --name VALUE of one program
    const char *name, *about;
    const char **value;
    const char *choices; // "a,b" if there are only these
};

struct problem {
    const char *name, *about;
    const char *dimensions;    // their names, such as "M K N"
    size_t largest;            // the most that any one of them may be
    const char *usual[2];      // the default size for each device
    const char *small, *large; // sizes to check, separated by commas
    const struct rung *rungs;
    // the life of a job
    double (*bytes)(const size_t *size, enum device device);
    struct job *(*create)(const size_t *size, uint64_t seed);
    void (*poison)(struct job *, const struct rung *);
    struct verdict (*check)(struct job *, const struct rung *);
    struct work (*work)(const struct job *, const struct rung *);
    void (*destroy)(struct job *);
    // a course's own way of calling
    const char *course_usage;
    bool (*course)(int count, char **arguments);
    struct extra extras[EXTRAS];
    size_t (*last_dimension)(
        enum device); // its value if the user leaves it out
    // Why a rung does not take this size, or NULL. "" needs no remark.
    const char *(*declines)(const struct rung *, const size_t *size);
    // what a declared job needs
    size_t (*layout)(const size_t *size, struct job *, struct job_arrays *);
    void (*generate)(struct job *, uint64_t seed);
    void (*reference)(struct job *);
    double (*bound)(const struct job *, size_t element);
    // Called once the options are read, to fill in those that were left out.
    void (*defaults)(void);
};

// Returns the exit status: 0 right, 1 a wrong result, 2 bad usage or input.
C_LINKAGE int harness_main(const struct problem *, int argc, char **argv);
// Runs the chosen rungs. `label` is "" or "name=value", for the CSV.
C_LINKAGE bool climb(struct job *, const size_t *size, const char *label);
// Ends the program unless a job of this size fits in memory.
C_LINKAGE void require_room(const size_t *size);
// Will any rung run on this device? If not, a job need not prepare it.
C_LINKAGE bool device_in_use(enum device);
// Is this run untimed? Then a job should prefer awkward input to typical.
C_LINKAGE bool only_checking(void);
// The size of a device's last cache, in bytes.
C_LINKAGE size_t cache_bytes(enum device);
// Does the running rung leave no answer?
C_LINKAGE bool running_without_output(void);
// The value of one of the running rung's knobs.
C_LINKAGE int knob(const char *name);
// Records which library, in which mode, the running rung uses.
C_LINKAGE void note_library(const char *format, ...) LIKE_PRINTF(1);
// For a check that wants more answers: poisons, runs, waits and fetches.
C_LINKAGE void run_again(const struct rung *, struct job *);
// Replaces the harness's own reading of the clock, for this run.
C_LINKAGE void claim_seconds(double seconds);
// Abandons the running rung at this setting, because it does not fit this
// machine. Outside a rung, it ends the program.
C_LINKAGE void skip_rung(const char *format, ...) LIKE_PRINTF(1)
    __attribute__((noreturn));
