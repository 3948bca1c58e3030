// Tangled from the chapter harness; edit that.
// Makes the table `rungs` from the list named by RUNG_LIST.
#include "harness/harness.h"

#define RUNG(function, ...) void function(struct job *);
#include RUNG_LIST
#undef RUNG

#define HAVE_cc 1
#define IF_0(function) NULL
#define IF_1(function) function
#define IF_PASTED(have, function) IF_##have(function)
#define IF(have, function) IF_PASTED(have, function)
#define RUNG(function, role, device, library, ...)                     \
    {#function,  role, device, #library, IF(HAVE_##library, function), \
     __VA_ARGS__},
static const struct rung rungs[] = {
#include RUNG_LIST
    {0}};

#ifdef JOB_LIST
#include "harness/layout.h"
#endif
