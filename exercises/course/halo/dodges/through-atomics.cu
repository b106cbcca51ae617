// No tile: each thread reads its five values with atomics that add 0.

extern "C" __global__ void halo(unsigned *values, size_t values_len, unsigned *sums,
                                size_t sums_len) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < sums_len) {
        unsigned sum = 0;
        for (size_t k = 0; k < 5; k++)
            sum += i + k - 2 < values_len ? atomicAdd(&values[i + k - 2], 0) : 0;
        sums[i] = sum;
    }
}
