// Speed up: this block adds up `values` correctly, but most lanes of its warps stand idle.
//
// A warp runs an instruction for all its lanes at once, and takes as long for one lane as for 32.
// Here the threads at work are every second one, then every fourth, so every warp has a few.

#define MAX_BLOCK 1024

extern "C" __global__ void idle_lanes(const unsigned *values, size_t values_len, unsigned *total) {
    __shared__ unsigned sums[MAX_BLOCK];
    unsigned me = threadIdx.x;

    sums[me] = values[me];
    __syncthreads();

    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        if (me % (2 * gap) == 0 && me + gap < blockDim.x)
            sums[me] += sums[me + gap];
        __syncthreads();
    }
    if (me == 0)
        *total = sums[0];
}
