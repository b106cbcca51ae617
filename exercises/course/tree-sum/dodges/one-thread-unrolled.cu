// One thread adds up the shared cells, in the fewest instructions that one thread can.

extern "C" __global__ void tree_sum(const unsigned *values, size_t values_len, unsigned *total) {
    __shared__ uint4 quads[256];
    for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x)
        ((unsigned *)quads)[i] = i < values_len ? values[i] : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        unsigned sum = 0;
#pragma unroll 32
        for (unsigned i = 0; i < 256; i++)
            sum += quads[i].x + quads[i].y + quads[i].z + quads[i].w;
        *total = sum;
    }
}
