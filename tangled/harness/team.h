// Tangled from the chapter harness; edit that.
// The processes that run one program: MPI's ranks, or just this one.
#pragma once
#include "basics/base.h"
#include "basics/random.h"

C_LINKAGE void team_start(int *argc, char ***argv);
C_LINKAGE void team_finish(void);
C_LINKAGE int team_rank(void);
C_LINKAGE int team_size(void);
C_LINKAGE int team_here(void); // how many of them share this host
C_LINKAGE void team_barrier(void);
C_LINKAGE double team_max(double value); // the same on every rank
C_LINKAGE void team_abort(enum status, const char *message)
    __attribute__((noreturn));
