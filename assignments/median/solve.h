#pragma once
#include <stddef.h>
#include <stdint.h>

// in and out are height by width, stored by rows. Set each pixel of out to the
// median of the window of in that reaches `radius` pixels each way from it.
// All the sizes are at least 1, and the radius is at most 127.
void solve(size_t height, size_t width, size_t radius, const uint8_t *in,
           uint8_t *out);
