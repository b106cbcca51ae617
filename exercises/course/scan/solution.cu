// The scan of Hillis and Steele. Each round doubles the number of values that a cell has summed.

#define MAX_BLOCK 1024

extern "C" __global__ void scan(const unsigned *values, size_t values_len, unsigned *totals,
                                size_t totals_len) {
    __shared__ unsigned sums[MAX_BLOCK];
    unsigned me = threadIdx.x;

    unsigned sum = values[me];
    for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
        sums[me] = sum;
        __syncthreads();
        if (me >= reach)
            sum += sums[me - reach];
        __syncthreads();
    }

    totals[me] = sum;
}
