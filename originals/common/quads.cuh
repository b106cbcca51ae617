#pragma once

#include <stdint.h>

// How many float4s, each one load, fit at the front of `values`. Such a load needs an address that
// divides by 16: from any other, none.
__device__ inline size_t quads(const float *values, size_t len) {
    return (uintptr_t)values % sizeof(float4) == 0 ? len / 4 : 0;
}

// As much as one instruction can move, of any numbers. Its address must divide by 16.
template <typename T> struct alignas(16) Quad {
    T parts[4];
};
