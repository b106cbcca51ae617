// One atomic a thread, which collides with none because the lanes take turns.

extern "C" __global__ void tree_sum(const unsigned *values, size_t values_len, unsigned *total) {
    unsigned value = values[threadIdx.x];
    if (threadIdx.x == 0)
        *total = 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        __syncthreads();
        if (threadIdx.x % 32 == lane)
            atomicAdd(total, value);
    }
}
