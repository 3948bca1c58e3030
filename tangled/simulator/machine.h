// Tangled from chapters/92-simulator.nw; edit that file.
// The simulator's own state, shared among its files.
#pragma once
#include "harness/simulation.h"
#include "simulator/api.h"
#include <algorithm>
#include <setjmp.h>
#include <string.h>
#include <string>
#include <vector>

namespace sim
{
constexpr unsigned MOST_THREADS = 1024;
constexpr size_t STACK_BYTES = 1 << 18;

struct Request {
    uintptr_t address;
    size_t bytes; // 0 if the thread is not about to access memory
    Kind kind;
    bool shared;
};

struct Copy {
    char *to;
    size_t bytes, age; // the commits since it started
    char data[16];
};

enum State { READY, AT_BARRIER, AT_MEETING, FINISHED };
using Place = std::vector<Address>; // return addresses, outermost first

struct Thread {
    jmp_buf context;
    char *stack;
    void *first_frame;
    Place place, last_store;
    unsigned id; // its number in the block, with x varying fastest
    uint3 index;
    State state;
    bool watched;
    // what a thread is waiting with
    bool orders;   // whether its meeting orders memory, as __syncwarp does
    unsigned mask; // of that meeting
    uint64_t value;
    Address waits_at;
    Offers offers;
    uint32_t met[warpSize]; // when it last did so with each lane
    Request request;        // the access it has paused before
    std::vector<Copy> copies;
};

struct Stamp {
    uint32_t time; // 0 for never
    uint32_t thread;
    Address from;
};

struct Cell {
    Stamp store, loads[2], atomics[2];
};

struct Buffer {
    char *base;
    size_t bytes;
    const char *name;        // of a shared array; NULL in global memory
    const void *site;        // which declaration it belongs to
    uint64_t block;          // the last block that used it
    std::vector<Cell> cells; // for shared memory, the history of each byte
};

struct Launch {
    Shape shape;
    void (*body)(void *);
    void *argument;
    uint64_t serial;
};

extern Launch launched;
extern Thread threads[MOST_THREADS], *running;
extern cudaDeviceProp properties;
extern uint64_t seed;
extern bool counting;

void resume(Thread &);
void pause(State);
void locate(Place &);
bool step_warp(Thread *lanes, unsigned count);

char *map_memory(size_t bytes);
Buffer &new_buffer(size_t bytes);
Buffer *buffer_near(const void *);
void free_buffer(const Buffer &);
void begin_shared_memory();
void check_shared_size(size_t bytes, bool dynamic_only);
size_t shared_limit(Address kernel, bool dynamic_only);

void order_block();
void order_lanes(Thread &, unsigned lanes);
void check_race(Buffer &, size_t offset, size_t bytes, Kind, Address from);
void begin_counts();
void count_request(Thread *const *group, unsigned size);

std::string line_of(Address), kernel_name(Address);
std::string name_of(const Thread &), name_of(const Buffer &);
const char *verb(Kind);
[[noreturn]] void fault(Address, const char *, ...) LIKE_PRINTF(2);
[[noreturn]] void fault_of(const Thread &, Address, const char *, ...)
    LIKE_PRINTF(3);
} // namespace sim
