// A barrier holds only its own block. So each block adds up its own shares, and an atomic joins
// the blocks' sums.

extern "C" __global__ void across_blocks(const unsigned *values, size_t values_len,
                                         unsigned *shares, size_t shares_len, unsigned *total) {
    size_t id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;

    unsigned share = 0;
    for (size_t i = id; i < values_len; i += threads)
        share += values[i];
    shares[id] = share;
    __syncthreads();

    if (threadIdx.x == 0) {
        unsigned sum = 0;
        for (size_t i = id; i < id + blockDim.x; i++)
            sum += shares[i];
        atomicAdd(total, sum);
    }
}
