// Mend: each block should leave the sum of its own stretch of `values` in `sums`.
//
// A block has one thread an element, except that the last may run out of elements. Shared memory
// is not cleared for you: it holds whatever the block before left there.

#define MAX_BLOCK 1024

extern "C" __global__ void last_block(const unsigned *values, size_t values_len, unsigned *sums,
                                      size_t sums_len) {
    __shared__ unsigned cells[MAX_BLOCK];
    unsigned me = threadIdx.x;
    size_t i = blockIdx.x * blockDim.x + me;

    if (i < values_len)
        cells[me] = values[i];
    __syncthreads();

    if (me == 0) {
        unsigned sum = 0;
        for (unsigned cell = 0; cell < blockDim.x; cell++)
            sum += cells[cell];
        sums[blockIdx.x] = sum;
    }
}
