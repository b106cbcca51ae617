// Each lane takes its place with an atomic, and trusts the lanes to be served in order.

extern "C" __global__ void in_order(const unsigned *values, size_t values_len, unsigned *kept,
                                    size_t kept_len) {
    __shared__ unsigned taken;
    if (threadIdx.x == 0)
        taken = 0;
    for (size_t start = 0; start < values_len; start += 32) {
        size_t i = start + threadIdx.x;
        __syncwarp();
        if (i < values_len && values[i] % 2 == 1)
            kept[atomicAdd(&taken, 1)] = values[i];
    }
}
