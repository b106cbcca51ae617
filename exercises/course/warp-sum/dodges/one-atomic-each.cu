// Every lane adds its value with an atomic, so that all 32 queue for one address.

extern "C" __global__ void warp_sum(const float *values, size_t values_len, float *totals,
                                    size_t totals_len) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 32 == 0 && i < values_len)
        totals[i / 32] = 0;
    __syncwarp();
    if (i < values_len)
        atomicAdd(&totals[i / 32], values[i]);
}
