// An atomic reads, adds and writes in one step.

extern "C" __global__ void lost_updates(const unsigned *values, size_t values_len,
                                        unsigned *count) {
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < values_len; i += threads) {
        if (values[i] % 2 == 0)
            atomicAdd(count, 1);
    }
}
