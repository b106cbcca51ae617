// Finish: each sum should be an element plus the `RADIUS` neighbours on either side of it. Beyond
// the ends of `values` there are zeros.
//
// Each value is wanted five times, so a block first copies its stretch to a tile. But its outer
// threads also need a few values of the stretches next door, which are called the halo. There is
// a thread for each element, and a block has at least `RADIUS` threads.

#define MAX_BLOCK 1024
#define RADIUS 2

__device__ unsigned value_or_zero(const unsigned *values, int len, int index) {
    return index >= 0 && index < len ? values[index] : 0;
}

extern "C" __global__ void halo(const unsigned *values, size_t values_len, unsigned *sums,
                                size_t sums_len) {
    __shared__ unsigned tile[MAX_BLOCK + 2 * RADIUS];
    int me = threadIdx.x;
    int threads = blockDim.x;
    int i = blockIdx.x * threads + me;

    tile[RADIUS + me] = value_or_zero(values, values_len, i);
    // TODO: fill the `RADIUS` cells before the block's own, and the `RADIUS` cells after them.
    __syncthreads();

    if (i < sums_len) {
        unsigned sum = 0;
        for (int k = 0; k <= 2 * RADIUS; k++)
            sum += tile[me + k];
        sums[i] = sum;
    }
}
