// Speed up: this counts the even values correctly, but its atomics queue for one address.
//
// The lanes of a warp can agree on their count first, without touching memory. Blocks are whole
// warps, and the grid has a thread for each value, with some to spare. `count` starts at 0.

#define LANES 32

extern "C" __global__ void vote(const unsigned *values, size_t values_len, unsigned *count) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    bool is_even = i < values_len && values[i] % 2 == 0;
    if (is_even)
        atomicAdd(count, 1);
}
