// Even the lanes of one warp need a barrier between them, though only a warp's.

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
        __syncwarp();
    }
    if (me == 0)
        totals[blockIdx.x] = sums[0];
}
