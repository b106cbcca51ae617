// The threads at work are neighbours, so most warps are wholly busy or wholly idle.

#define MAX_BLOCK 1024

extern "C" __global__ void idle_lanes(const unsigned *values, size_t values_len, unsigned *total) {
    __shared__ unsigned sums[MAX_BLOCK];
    unsigned me = threadIdx.x;

    sums[me] = values[me];
    __syncthreads();

    for (unsigned half = MAX_BLOCK / 2; half > 0; half /= 2) {
        if (me < half && me + half < blockDim.x)
            sums[me] += sums[me + half];
        __syncthreads();
    }
    if (me == 0)
        *total = sums[0];
}
