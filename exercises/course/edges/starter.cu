// Mend: each sum should be an element plus its two neighbours. At either end, the element itself
// stands in for the neighbour that is missing.
//
// A pointer does not check its index. On a GPU, a read just outside a buffer usually gives
// whatever happens to lie there.

extern "C" __global__ void edges(const unsigned *values, size_t values_len, unsigned *sums,
                                 size_t sums_len) {
    // The loop that you wrote in `any-grid`.
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < values_len; i += threads) {
        unsigned left = values[i - 1];
        unsigned right = values[i + 1];
        sums[i] = left + values[i] + right;
    }
}
