// Mend: this should count the even values. `count` starts at 0.
//
// Adding one is a read and then a write. When two threads both read 7, both write 8.

extern "C" __global__ void lost_updates(const unsigned *values, size_t values_len,
                                        unsigned *count) {
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < values_len; i += threads) {
        if (values[i] % 2 == 0)
            *count += 1;
    }
}
