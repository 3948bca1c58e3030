#include "assignment/assignment.h"

static void call(struct job *j, solver *function)
{
    function(j->height, j->width, j->radius, j->in, j->out);
}

// Waves of brightness that reach both black and white, with noise.
static void generate(struct job *j, uint64_t seed)
{
    for (size_t y = 0, e = 0; y < j->height; y++)
        for (size_t x = 0; x < j->width; x++, e++) {
            double wave = 150 * sin((double)x / 47 + (double)y / 83 +
                                    (double)(seed % 99));
            double noise = (double)(random_bits(seed, e) % 128);
            j->in[e] = (uint8_t)fmin(255, fmax(0, 64 + wave + noise));
        }
}

static void reference(struct job *j)
{
    plain_solve(j->height, j->width, j->radius, j->in, j->due);
}

ASSIGNMENT(.dimensions = "height width radius",
           .small = "1x1x1,1x70x3,67x1x2,3x5x127,35x79x1,41x290x9",
           .generate = generate, .reference = reference)
