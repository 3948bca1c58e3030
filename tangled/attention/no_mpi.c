// Tangled from the chapter attention; edit that.
#include "attention/job.h"

// The only rank has everything already.
// clang-format off
void distribute(struct job *job) { (void)job; }
void gather(struct job *job) { (void)job; }
