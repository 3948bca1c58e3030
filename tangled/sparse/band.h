// Tangled from the chapter sparse; edit that.
// Conjugate gradients for some rows of Poisson's equation.
#pragma once
#include "sparse/job.h"

struct band {
    size_t first, n; // its rows
    int side;        // of the grid
    int above, below;
    void (*exchange)(const struct band *, double *p);
    double (*add_up)(double part);
};

int side_of_grid(const struct job *);
// Sets the band's elements of y.
void solve_band(struct job *, const struct band *);
