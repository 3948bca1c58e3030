#pragma once

#define EPSILON 1e-5F

// x, dy and dx are rows by columns, stored by rows; gain and dgain have an element
// for each column. Set dx and dgain. work has room for rows * columns + 2^20 floats,
// and its contents are unknown. All are on the GPU, and aligned to 16 bytes.
// There is at least one row, and from 1 to 1024 columns.
#ifdef __cplusplus
extern "C"
#endif
    void
    solve(int rows, int columns, const float *x, const float *gain,
          const float *dy, float *dx, float *dgain, float *work);
