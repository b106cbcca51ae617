// Adding up one value from each thread: across a warp, then a block, then the whole grid.
#pragma once

#include "grid.cuh"

// Gives lane 0 the sum of the warp's values. Shuffles go from register to register, so this needs
// neither shared memory nor a barrier.
__device__ inline float warp_sum(float sum) {
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(ALL_LANES, sum, distance);
    return sum;
}

// Gives thread 0 the sum of the block's values: each warp adds its own, then the first warp adds
// those sums. The block is whole warps, and a barrier separates two calls.
__device__ inline float block_sum(float value) {
    __shared__ float warp_sums[LANES];
    unsigned me = threadIdx.x;
    unsigned warps = blockDim.x / LANES;

    float sum = warp_sum(value);
    if (me % LANES == 0) warp_sums[me / LANES] = sum;
    __syncthreads();

    if (me >= LANES) return 0.0f;
    return warp_sum(me < warps ? warp_sums[me] : 0.0f);
}

// Writes the sum of the whole grid's values to `total`. In an ordinary launch blocks cannot wait for
// each other, so each leaves its sum in `partials` and takes a ticket. The block with the last ticket
// knows that all the others are done, and adds up what they left. `tickets` is 0 before and after.
__device__ inline void grid_sum(float value, float *partials, size_t partials_len,
                                unsigned *tickets, float *total) {
    __shared__ bool is_last;
    bool leader = threadIdx.x == 0;

    float sum = block_sum(value);
    if (leader) {
        partials[blockIdx.x] = sum;
        __threadfence();  // publishes this block's sum
        unsigned ticket = atomicAdd(tickets, 1);
        __threadfence();  // sees those of the blocks before it
        is_last = ticket + 1 == gridDim.x;
    }
    __syncthreads();
    if (!is_last) return;

    float share = 0.0f;
    for (size_t i = threadIdx.x; i < partials_len; i += blockDim.x) share += partials[i];
    sum = block_sum(share);
    if (leader) {
        *total = sum;
        *tickets = 0;
    }
}
