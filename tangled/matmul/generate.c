// Tangled from the chapter matmul; edit that.
#include "matmul/case.h"
#include "readers/matrix.h"
#include <stdlib.h>
#include <sys/stat.h>

static const size_t shapes[10][3] = {
    {64, 64, 64},  {128, 64, 128},  {100, 128, 56},  {128, 64, 128},
    {32, 128, 32}, {200, 100, 256}, {256, 256, 256}, {256, 300, 256},
    {64, 128, 64}, {256, 256, 257}};

static void write_scaled(const char *folder, const char *name, const int *whole,
                         size_t rows, size_t columns, float divisor)
{
    char path[PATH_MAX];
    float *entries = allocate(rows * columns, sizeof *entries);
    for (size_t e = 0; e < rows * columns; e++)
        entries[e] = (float)whole[e] / divisor;
    matrix_write(join(path, folder, name), entries, rows, columns);
    free(entries);
}

const char *write_case(int number)
{
    size_t M = shapes[number][0], K = shapes[number][1], N = shapes[number][2];
    int *a = allocate(M * K + K * N + M * N, sizeof *a);
    int *b = a + M * K, *c = b + K * N;
    for (size_t e = 0; e < M * K + K * N; e++)
        a[e] = (int)(random_bits(number, e) % 41);
    for (size_t e = 0; e < M * N; e++) {
        c[e] = 0;
        for (size_t k = 0; k < K; k++)
            c[e] += a[e / N * K + k] * b[k * N + e % N];
    }
    // make the folder and write the three files
    static char folder[32];
    snprintf(folder, sizeof folder, "build/cases/%d", number);
    mkdir("build", 0777);
    mkdir("build/cases", 0777);
    mkdir(folder, 0777);
    write_scaled(folder, "input0.raw", a, M, K, 10);
    write_scaled(folder, "input1.raw", b, K, N, 10);
    write_scaled(folder, "output.raw", c, M, N, 100);
    free(a);
    return folder;
}
