// Clamping an index repeats the element at the edge.

extern "C" __global__ void edges(const unsigned *values, size_t values_len, unsigned *sums,
                                 size_t sums_len) {
    // The loop that you wrote in `any-grid`.
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < values_len; i += threads) {
        unsigned left = values[i > 0 ? i - 1 : i];
        unsigned right = values[i + 1 < values_len ? i + 1 : i];
        sums[i] = left + values[i] + right;
    }
}
