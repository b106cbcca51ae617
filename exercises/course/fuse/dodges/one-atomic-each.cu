// No square is stored, but each is added to the total by an atomic of its own.

extern "C" __global__ void fuse(const unsigned *values, size_t values_len, unsigned *squares,
                                size_t squares_len, unsigned *total) {
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < values_len; i += threads)
        atomicAdd(total, values[i] * values[i]);
}
