// Tangled from the chapter harness; edit that.
#include "harness/team.h"
#include <stdio.h>
#include <stdlib.h>

// clang-format off
void team_start(int *argc, char ***argv) { (void)argc, (void)argv; }
void team_finish(void) {}
int team_rank(void) { return 0; }
int team_size(void) { return 1; }
int team_here(void) { return 1; }
void team_barrier(void) {}
double team_max(double value) { return value; }
// clang-format on

void team_abort(enum status status, const char *message)
{
    fprintf(stderr, "error: %s\n", message);
    exit(status);
}
