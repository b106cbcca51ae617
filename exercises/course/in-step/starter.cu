// Mend: each block, which is one warp, should add up its own 32 of `values`.
//
// The 32 lanes of a warp once ran in step, and old books leave out the barriers between them.
// Today's GPUs make no such promise. There is a cheaper barrier than the block's, for one warp.

#define LANES 32

extern "C" __global__ void in_step(const unsigned *values, size_t values_len, unsigned *totals,
                                   size_t totals_len) {
    __shared__ unsigned sums[LANES];
    unsigned me = threadIdx.x;
    size_t i = blockIdx.x * LANES + me;

    sums[me] = i < values_len ? values[i] : 0;
    __syncthreads();
    for (unsigned half = LANES / 2; half > 0; half /= 2) {
        if (me < half)
            sums[me] += sums[me + half];
    }
    if (me == 0)
        totals[blockIdx.x] = sums[0];
}
