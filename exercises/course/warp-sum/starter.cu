// Finish: each warp should add up its own 32 of `values`, with no shared memory.
//
// The lanes of a warp can read each other's registers. `__shfl_down_sync(ALL_LANES, sum, 16)` gives
// each lane the `sum` of the lane 16 above it, if all 32 call it together. Blocks are whole warps.

#define LANES 32
#define ALL_LANES 0xffffffff

extern "C" __global__ void warp_sum(const float *values, size_t values_len, float *totals,
                                    size_t totals_len) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = i < values_len ? values[i] : 0;
    // TODO: gather the warp's sum in lane 0.

    if (i % LANES == 0 && i < values_len)
        totals[i / LANES] = sum;
}
