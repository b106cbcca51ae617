// A barrier belongs outside any `if` that some threads of the block take and others do not.

#define MAX_BLOCK 1024

extern "C" __global__ void split_barrier(const unsigned *values, size_t values_len,
                                         unsigned *excesses, size_t excesses_len) {
    __shared__ unsigned least[MAX_BLOCK];
    unsigned me = threadIdx.x;

    least[me] = values[me];
    for (unsigned half = MAX_BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (me < half && me + half < blockDim.x) {
            least[me] = min(least[me], least[me + half]);
        }
    }
    __syncthreads();
    excesses[me] = values[me] - least[0];
}
