// Equal parts leave up to three values over, and a plain loop takes those.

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
    for (size_t i = 4 * part + id; i < values_len; i += threads)
        sum += values[i];
    atomicAdd(total, sum);
}
