// Tangled from chapters/92-simulator.nw; edit that file.
// CUDA's vector types. Copying one is a single access.
#pragma once
#include "simulator/core.h"

#define SIM_VECTOR(name, T, count, parameters, fields, ...)       \
    struct alignas((count) * sizeof(T)) name {                    \
        T __VA_ARGS__;                                            \
        name() = default;                                         \
        UNWATCHED name parameters : SIM_LIST fields {}            \
        UNWATCHED name(const name &other)                         \
        {                                                         \
            sim::copy_vector(this, &other, sizeof other, CALLER); \
        }                                                         \
        UNWATCHED name &operator=(const name &other)              \
        {                                                         \
            sim::copy_vector(this, &other, sizeof other, CALLER); \
            return *this;                                         \
        }                                                         \
    };                                                            \
    inline name make_##name parameters                            \
    {                                                             \
        return {__VA_ARGS__};                                     \
    }

#define SIM_LIST(...) __VA_ARGS__
#define SIM_VECTORS(stem, T)                                                  \
    SIM_VECTOR(stem##2, T, 2, (T x, T y), (x(x), y(y)), x, y)                 \
    SIM_VECTOR(stem##4, T, 4, (T x, T y, T z, T w), (x(x), y(y), z(z), w(w)), \
               x, y, z, w)

SIM_VECTORS(char, signed char)
SIM_VECTORS(uchar, unsigned char)
SIM_VECTORS(short, short)
SIM_VECTORS(ushort, unsigned short)
SIM_VECTORS(int, int)
SIM_VECTORS(uint, unsigned)
SIM_VECTORS(float, float)
SIM_VECTOR(double2, double, 2, (double x, double y), (x(x), y(y)), x, y)
