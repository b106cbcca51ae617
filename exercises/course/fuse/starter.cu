// Speed up: this adds the squares of `values` to `total` correctly, but moves three times the
// memory that it needs to.
//
// It does what `thrust::transform` and then `thrust::reduce` would: one pass stores all the
// squares, and another reads them back. `squares` is only for scratch: the judge does not look at
// it. `total` starts at 0.

extern "C" __global__ void fuse(const unsigned *values, size_t values_len, unsigned *squares,
                                size_t squares_len, unsigned *total) {
    size_t id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;

    for (size_t i = id; i < values_len; i += threads)
        squares[i] = values[i] * values[i];

    unsigned sum = 0;
    for (size_t i = id; i < values_len; i += threads)
        sum += squares[i];
    atomicAdd(total, sum);
}
