// A barrier stands between a write to shared memory and another thread's read of it.

#define MAX_BLOCK 1024

extern "C" __global__ void reverse(unsigned *values, size_t values_len) {
    __shared__ unsigned copy[MAX_BLOCK];
    unsigned me = threadIdx.x;
    unsigned opposite = values_len - 1 - me;

    copy[me] = values[me];
    __syncthreads();
    values[me] = copy[opposite];
}
