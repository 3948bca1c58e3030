// Tangled from the chapter sim-warps; edit that.
// A kernel, decoded.
#pragma once
#include "gpusim/ptx/settings.h"
#include "gpusim/ptx/syntax.h"

typedef uint32_t lanes;
#define ALL_LANES 0xffffffffU
#define FIRST_LANE(mask) ((unsigned)__builtin_ctz(mask))
// NOLINTBEGIN(bugprone-macro-parentheses): it declares l
#define EACH_LANE(l, mask)           \
    for (lanes l##_left = (mask), l; \
         l##_left && (l = FIRST_LANE(l##_left), 1); l##_left &= l##_left - 1)
// NOLINTEND(bugprone-macro-parentheses)

struct warp;
struct instruction;
typedef void handler(struct warp *, const struct instruction *, lanes);

struct operand {
    uint32_t at, wide_at; // where its two forms are, in bytes
    uint32_t id;          // a register's number; 0 for a constant
    uint8_t bytes;        // 4 or 8; 0 for a predicate
    bool constant, negated;
    int count;            // of the list
    struct operand *list; // its terms; a single term lists itself
    int64_t offset;       // to add, if it is an address
};

enum use {
    LOAD,
    VOLATILE_LOAD,
    STRONG_LOAD,
    UPDATE,
    STORE,
    VOLATILE_STORE,
    STRONG_STORE,
    AGREED_STORE
};
enum flow { OWN_FLOW, COPIES, COMPUTES, PACKS, SELECTS, ANDS, ORS };
enum rounding { NEAREST, TO_ZERO, DOWN, UP, AWAY };
enum { IS_READ = 1, STEERS = 2, STEERS_LOOP = 4, IS_COMPARED = 8 };

struct instruction {
    handler *run;
    struct operand *op;
    struct operand guard;
    bool guarded, simple, toolkit, ftz, sat, relu, whole, acquires, releases,
        spins;
    uint32_t sources[3]; // registers; if it is simple, it reads no others
    enum flow flow;
    enum use use;
    enum space space;
    enum rounding rounding;
    int count, choice, variant, m, n, k;
    unsigned uses; // of its result: IS_READ, STEERS, ...
    uint32_t target, rank, wait_rank;
    const struct type *type[4]; // as they stand in the opcode
    const struct opcode *opcode;
    const struct routine *routine;
    const char *text; // the opcode
    site site;
    struct buffer *last_buffer;
};
bool has(const struct instruction *, const char *modifier);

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
};
extern const struct opcode control_opcodes[], meeting_opcodes[],
    barrier_opcodes[], integer_opcodes[], bit_opcodes[], float_opcodes[],
    convert_opcodes[], move_opcodes[], compare_opcodes[], access_opcodes[],
    atomic_opcodes[], copy_opcodes[], mbarrier_opcodes[], bulk_opcodes[],
    mma_opcodes[], wgmma_opcodes[];
void choose_handler(struct instruction *);
handler *fast_handler(const struct instruction *); // NULL if there is none
handler not_simulated, rejoin, branch, branch_by_index, leave, call;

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

struct program {
    const char *name;
    struct instruction *code;
    struct routine *routines; // the kernel is the first
    struct shared_array *arrays;
    struct special *specials;
    struct operand *registers; // by their numbers
    char *constants;
    uint32_t length, routine_count, array_count, special_count, register_count;
    size_t register_bytes, local_bytes, parameter_bytes, static_shared;
    bool tagged, spins, order_matters, source_read, may_return;
    struct block *spare_blocks;
};
struct program *decode(struct function *kernel);
void lay_out(struct program *, struct function *kernel);
void study_flow(struct program *);
void study_values(struct program *);
enum { TAG_SHIFT = 22 };
#define RESERVED_SHARED "(reserved)"
extern const struct variable reserved_shared;
