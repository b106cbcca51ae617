// Shuffles, but no tree: each fetches the value of one lane.

extern "C" __global__ void warp_sum(const float *values, size_t values_len, float *totals,
                                    size_t totals_len) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = i < values_len ? values[i] : 0;
    float sum = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        sum += __shfl_sync(0xffffffff, value, lane);
    if (i % 32 == 0 && i < values_len)
        totals[i / 32] = sum;
}
