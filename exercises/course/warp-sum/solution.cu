// The tree of `tree-sum`, in registers. A shuffle waits for the warp, so it needs no barrier.

#define LANES 32
#define ALL_LANES 0xffffffff

extern "C" __global__ void warp_sum(const float *values, size_t values_len, float *totals,
                                    size_t totals_len) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = i < values_len ? values[i] : 0;
    for (unsigned half = LANES / 2; half > 0; half /= 2)
        sum += __shfl_down_sync(ALL_LANES, sum, half);

    if (i % LANES == 0 && i < values_len)
        totals[i / LANES] = sum;
}
