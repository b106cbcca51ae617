// Every thread adds its value with an atomic in shared memory, and they all queue for one address.

extern "C" __global__ void tree_sum(const unsigned *values, size_t values_len, unsigned *total) {
    __shared__ unsigned sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, values[threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0)
        *total = sum;
}
