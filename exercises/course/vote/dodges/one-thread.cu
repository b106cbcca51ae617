// One thread counts all the values, so its atomics meet no others.

extern "C" __global__ void vote(const unsigned *values, size_t values_len, unsigned *count) {
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        for (size_t i = 0; i < values_len; i++)
            atomicAdd(count, values[i] % 2 == 0);
    }
}
