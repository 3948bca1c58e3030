// Tangled from the chapter harness; edit that.
// The members of a job, from the list named by JOB_LIST.
#define SIZE(type, name, value) type name;
#define INPUT(type, name, ...) type *name, *gpu_##name; // NOLINT: a type
#define OUTPUT INPUT
#define ON_HOST(type, name, ...) type *name;      // NOLINT: a type
#define ON_GPU(type, name, ...) type *gpu_##name; // NOLINT: a type
#define REFERENCE ON_HOST
#define SCRATCH(...)
#define REQUIRE(...)
#define WORK(...)
#include JOB_LIST
#undef SIZE
#undef INPUT
#undef OUTPUT
#undef ON_HOST
#undef ON_GPU
#undef REFERENCE
#undef SCRATCH
#undef REQUIRE
#undef WORK
