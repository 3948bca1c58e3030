// Tangled from the chapter sim-warps; edit that.
// A kernel, decoded.
#pragma once
#include "gpusim/base/lanes.h"
#include "gpusim/ptx/syntax.h"

struct warp;
struct instruction;
#define AT_WARP UNUSED struct warp *w, UNUSED const struct instruction *in
#define AT_LANE AT_WARP, UNUSED unsigned lane
typedef void handler(AT_WARP, lanes);

// Most of the engine's structures keep a pointer for each observer's own use.
enum { OBSERVERS = 16 };
// NOLINTBEGIN(bugprone-macro-parentheses): it declares a member
#define NOTES void *notes[OBSERVERS]
// NOLINTEND(bugprone-macro-parentheses)

struct operand {
    uint32_t at, wide_at; // where its two forms are, in bytes
    uint32_t id;          // a register's number; 0 for a constant
    uint8_t bytes;        // 4 or 8; 0 for a predicate
    bool constant, negated;
    int count;            // of the list
    struct operand *list; // its terms; a single term lists itself
    int64_t offset;       // to add, if it is an address
};
enum { SINK_ID = 1 }; // the register for results that nobody wants

enum use {
    LOAD,
    VOLATILE_LOAD,
    STRONG_LOAD,
    UPDATE,
    STORE,
    VOLATILE_STORE,
    STRONG_STORE
};
enum scope { IN_BLOCK, IN_CLUSTER, IN_GPU, IN_SYSTEM };
enum flow {
    OWN_FLOW, // its result, if it has one, comes from no register
    COPIES,
    COMPUTES,
    PACKS,
    SELECTS,
    ANDS,
    ORS,
    ACCESSES, // memory, at an address in a register
    OFFERS,   // a value to the other lanes
    MATRICES,
    DECIDES // a jump or a vote, by its last source
};
enum rounding { NEAREST, TO_ZERO, DOWN, UP, AWAY };
enum {
    IS_READ = 1,
    STEERS = 2,
    STEERS_LOOP = 4,
    IS_COMPARED = 8,
    BITS_MATTER = 16
};

struct instruction {
    VECTOR handler *go;          // applies the guard, runs it, and goes on
    handler *run;                // only carries it out
    uint32_t narrow[4], wide[4]; // where its first four operands are
    lanes spare_lanes; // all, if its result may be written in idle lanes too
    uint32_t guard_at, target;
    lanes flip; // of the guard, if that is negated
    bool guarded, backward, spins;

    struct operand *op, *address; // the latter is the first in brackets
    struct buffer *last_buffer;   // that it used, and which shared array
    uint32_t last_array;
    enum use use;
    enum space space;
    enum scope scope;
    enum flow flow;
    site site, caller;
    bool toolkit, ftz, sat, relu, whole, acquires, releases;
    bool read_only; // it trusts that the kernel never writes there
    enum rounding rounding;
    int count, choice, variant, m, n, k;
    unsigned uses; // of its result: IS_READ, STEERS, ...
    uint32_t rank, wait_rank;
    struct operand guard;
    const struct type *type[4]; // as they stand in the opcode
    const struct opcode *opcode;
    const struct routine *routine;
    const char *text; // the opcode
};
bool has(const struct instruction *, const char *modifier);

// NOLINTNEXTLINE(*.Padding): the tables give its members in this order
struct opcode {
    const char *name;
    const char *families;  // of its first type, such as "us"; NULL for any
    int results, operands; // 0 or 1; the least number, with the result
    enum flow flow;
    handler *run;
    const char *modifiers;
    const char *choices; // `choice` is the position of the one present, or -1
    bool (*prepare)(struct instruction *); // false if it is not simulated
    uint64_t (*each)(const struct instruction *, uint64_t, uint64_t, uint64_t,
                     uint64_t);
    handler *finish; // of an instruction at which lanes meet
    unsigned traits; // that it gives to its program
};
extern const struct opcode control_opcodes[], meeting_opcodes[],
    barrier_opcodes[], integer_opcodes[], bit_opcodes[], float_opcodes[],
    convert_opcodes[], move_opcodes[], compare_opcodes[], access_opcodes[],
    atomic_opcodes[], copy_opcodes[], mbarrier_opcodes[], bulk_opcodes[],
    mma_opcodes[], wgmma_opcodes[], texture_opcodes[], map_opcodes[];
void choose_handler(struct instruction *);
void choose_fast_form(struct instruction *);
handler *fast_access(const struct instruction *); // `step`, if it has none
void make_strong(struct instruction *);
handler step, nothing, not_simulated, rejoin, branch, branch_by_index, leave,
    call;

struct routine {
    struct function *function;
    uint32_t start, end;               // its instructions
    uint32_t first_id, end_id;         // its registers
    struct operand frame;              // holds the address of its frame
    size_t frame_bytes, *parameter_at; // in the frame, or a kernel's own space
};

struct shared_array {
    const struct variable *variable; // NULL for the dynamic one
    uint32_t address;
};

struct special {
    struct operand where;
    int which;
};
int special_number(const char *name); // -1 if it is not simulated

enum {
    HAS_BARRIERS = 1,
    HAS_SHUFFLES = 2,
    HAS_ASYNC = 4,        // copies or products that go on in the background
    HAS_GLOBAL_PROXY = 8, // a fence for such work on global memory
    READS_CLOCK = 16,
    SPANS_BLOCKS = 32,   // it reaches other blocks' shared memory
    SPINS = 64,          // it has a loop that may wait for another thread
    ORDER_MATTERS = 128, // it acts on what its atomics return
};

struct program {
    const char *name;
    struct instruction *code;
    struct routine *routines; // the kernel is the first
    struct shared_array *arrays;
    struct special *specials;
    struct operand *registers; // by their numbers
    bool *temporary;           // for each: is it dead at every label?
    char *constants;           // the start of every register file
    uint32_t length, routine_count, array_count, special_count, register_count;
    size_t constant_bytes, register_bytes, local_bytes, parameter_bytes,
        static_shared;
    unsigned traits;
    bool tagged;
    struct storage *storage; // left by its last launch
    NOTES;
};
// The barrier at FILE:LINE is left out, unless that is NULL.
struct program *decode(struct function *kernel, const char *ignored_barrier);
void lay_out(struct program *, struct function *kernel);
void place_registers(struct program *);
void study_flow(struct program *);
void study_values(struct program *);
bool is_supplied(const struct function *); // by the device, and not by PTX
enum { TAG_SHIFT = 22, RANK_SHIFT = 27 };
#define RESERVED_SHARED "(reserved)"
extern const struct variable reserved_shared;
