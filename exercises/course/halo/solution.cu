// The tile is longer than the block, so some threads fill a second cell, even if they have no sum.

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
    if (me < RADIUS) {
        tile[me] = value_or_zero(values, values_len, i - RADIUS);
        tile[RADIUS + threads + me] = value_or_zero(values, values_len, i + threads);
    }
    __syncthreads();

    if (i < sums_len) {
        unsigned sum = 0;
        for (int k = 0; k <= 2 * RADIUS; k++)
            sum += tile[me + k];
        sums[i] = sum;
    }
}
