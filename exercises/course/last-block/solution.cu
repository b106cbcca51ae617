// A thread with no element still fills its cell, with the value that adds nothing.

#define MAX_BLOCK 1024

extern "C" __global__ void last_block(const unsigned *values, size_t values_len, unsigned *sums,
                                      size_t sums_len) {
    __shared__ unsigned cells[MAX_BLOCK];
    unsigned me = threadIdx.x;
    size_t i = blockIdx.x * blockDim.x + me;

    cells[me] = i < values_len ? values[i] : 0;
    __syncthreads();

    if (me == 0) {
        unsigned sum = 0;
        for (unsigned cell = 0; cell < blockDim.x; cell++)
            sum += cells[cell];
        sums[blockIdx.x] = sum;
    }
}
