// As many atomics as before, which no longer collide because the lanes take turns.

extern "C" __global__ void vote(const unsigned *values, size_t values_len, unsigned *count) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    bool is_even = i < values_len && values[i] % 2 == 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        if (is_even && i % 32 == lane)
            atomicAdd(count, 1);
        __syncwarp();
    }
}
