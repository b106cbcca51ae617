// An atomic returns the old value, and no two threads get the same one.

extern "C" __global__ void keep_odd(const unsigned *values, size_t values_len, unsigned *kept,
                                    size_t kept_len, unsigned *count) {
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < values_len; i += threads) {
        if (values[i] % 2 == 1) {
            unsigned place = atomicAdd(count, 1);
            kept[place] = values[i];
        }
    }
}
