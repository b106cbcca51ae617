// Shared bins must be cleared first, and a loop lets a block of any size reach all of them.

#define BINS 256

extern "C" __global__ void histogram(const unsigned char *bytes, size_t bytes_len, unsigned *bins) {
    __shared__ unsigned counts[BINS];
    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        counts[bin] = 0;
    __syncthreads();

    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < bytes_len; i += threads)
        atomicAdd(&counts[bytes[i]], 1);
    __syncthreads();

    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&bins[bin], counts[bin]);
}
