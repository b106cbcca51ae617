// Mend: this should add to each of `bins` the number of `bytes` that have its value.
//
// Each block counts in shared memory, where atomics are cheap, and then adds its counts to the
// grid's. There are two mistakes, and the second shows only when a block has not 256 threads.

#define BINS 256

extern "C" __global__ void histogram(const unsigned char *bytes, size_t bytes_len, unsigned *bins) {
    __shared__ unsigned counts[BINS];

    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes_len; i += threads)
        atomicAdd(&counts[bytes[i]], 1);
    __syncthreads();

    unsigned bin = threadIdx.x;
    atomicAdd(&bins[bin], counts[bin]);
}
