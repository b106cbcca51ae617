// Mend: one block should take the smallest of `values` away from each, with one thread an element.
//
// A barrier waits until all the block's threads have reached it: that barrier, not just any. On a
// GPU this kernel might hang, give a wrong answer, or work until the day that it matters.

#define MAX_BLOCK 1024

extern "C" __global__ void split_barrier(const unsigned *values, size_t values_len,
                                         unsigned *excesses, size_t excesses_len) {
    __shared__ unsigned least[MAX_BLOCK];
    unsigned me = threadIdx.x;

    least[me] = values[me];
    for (unsigned half = MAX_BLOCK / 2; half > 0; half /= 2) {
        if (me < half && me + half < blockDim.x) {
            __syncthreads();
            least[me] = min(least[me], least[me + half]);
        }
    }
    __syncthreads();
    excesses[me] = values[me] - least[0];
}
