// The two numbers that a softmax needs of a row, and how threads put theirs together.
#pragma once

#include <float.h>

#include "grid.cuh"
#include "rough.cuh"

// The largest of some scores, and the sum of exp(score - max) over them.
struct alignas(8) Summary {
    float max, sum;
};

// Its `max` is finite, because infinity less infinity is NaN.
#define EMPTY (Summary{-FLT_MAX, 0.0f})

// The GPU has an instruction for powers of 2. expf() is exact to the last bit or so, but is worked
// out in several steps.
__device__ inline float rough_exp(float x) { return rough_exp2(x * 1.44269504f); }

// The sum that had the lower maximum is scaled down, as if it had known of the higher.
__device__ inline Summary merge(Summary a, Summary b) {
    float max = fmaxf(a.max, b.max);
    return {max, a.sum * rough_exp(a.max - max) + b.sum * rough_exp(b.max - max)};
}

__device__ inline float larger(float a, float b) { return fmaxf(a, b); }

__device__ inline float plus(float a, float b) { return a + b; }

__device__ inline float shuffle_xor(float value, int distance) {
    return __shfl_xor_sync(ALL_LANES, value, distance);
}

__device__ inline Summary shuffle_xor(Summary value, int distance) {
    return {shuffle_xor(value.max, distance), shuffle_xor(value.sum, distance)};
}

// Partners swap their values, so that all lanes end with the answer.
template <typename T, T combine(T, T)> __device__ T across_warp(T value) {
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value = combine(value, shuffle_xor(value, distance));
    return value;
}

// Gives every thread all the block's values, combined. Combining with `nothing` changes no value.
// The block is whole warps, and each call has `parts` of its own.
template <typename T, T combine(T, T)> __device__ T across_block(T value, T nothing, T *parts) {
    unsigned lane = threadIdx.x % LANES;
    value = across_warp<T, combine>(value);
    if (lane == 0) parts[threadIdx.x / LANES] = value;
    __syncthreads();
    return across_warp<T, combine>(lane < blockDim.x / LANES ? parts[lane] : nothing);
}
