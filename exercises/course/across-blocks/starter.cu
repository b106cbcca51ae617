// Mend: this should leave the sum of all `values` in `total`, which starts at 0.
//
// Each thread leaves its share in `shares`, and the first thread of all adds them up. That works
// in a grid of one block. `shares` is only for scratch: the judge does not look at it.

extern "C" __global__ void across_blocks(const unsigned *values, size_t values_len,
                                         unsigned *shares, size_t shares_len, unsigned *total) {
    size_t id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;

    unsigned share = 0;
    for (size_t i = id; i < values_len; i += threads)
        share += values[i];
    shares[id] = share;
    __syncthreads();

    if (id == 0) {
        unsigned sum = 0;
        for (size_t i = 0; i < shares_len; i++)
            sum += shares[i];
        *total = sum;
    }
}
