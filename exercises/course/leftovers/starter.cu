// Mend: this should add all `values` to `total`, which starts at 0.
//
// A few warps can keep the memory busy, if each has several loads on their way at once. So this
// cuts `values` into four equal parts, and a thread loads one value from each before it adds any.
// Keep that. It works for 8 values, and for 1,000.

extern "C" __global__ void leftovers(const unsigned *values, size_t values_len, unsigned *total) {
    size_t id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;
    size_t part = values_len / 4;

    unsigned sum = 0;
    for (size_t i = id; i < part; i += threads) {
        unsigned first = values[i];
        unsigned second = values[part + i];
        unsigned third = values[2 * part + i];
        unsigned fourth = values[3 * part + i];
        sum += first + second + third + fourth;
    }
    atomicAdd(total, sum);
}
