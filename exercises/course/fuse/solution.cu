// Each square is added while it is still in a register, as by `thrust::transform_reduce`.

extern "C" __global__ void fuse(const unsigned *values, size_t values_len, unsigned *squares,
                                size_t squares_len, unsigned *total) {
    size_t id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;

    unsigned sum = 0;
    for (size_t i = id; i < values_len; i += threads)
        sum += values[i] * values[i];
    atomicAdd(total, sum);
}
