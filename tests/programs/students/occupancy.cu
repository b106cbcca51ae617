#include <stdio.h>

__global__ void cube(long long *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = (long long)i * i * i;
}

int main() {
    int n = 2000, grid, block, resident;
    cudaDeviceProp prop;
    cudaFuncAttributes attributes;
    cudaGetDeviceProperties(&prop, 0);
    cudaFuncGetAttributes(&attributes, cube);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, cube);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, cube, block, 0);
    printf("warp %d, block up to %d, %zu bytes shared\n", prop.warpSize, prop.maxThreadsPerBlock, prop.sharedMemPerBlock);
    printf("kernel: up to %d threads, %zu bytes shared\n", attributes.maxThreadsPerBlock, attributes.sharedSizeBytes);
    printf("occupancy %d%%\n", 100 * resident * block / prop.maxThreadsPerMultiProcessor);
    printf("the grid fills the device: %d\n", grid == resident * prop.multiProcessorCount);

    long long *values, last;
    cudaMalloc(&values, n * sizeof last);
    void *arguments[] = {&values, &n};
    cudaLaunchKernel((void *)cube, (n + block - 1) / block, block, arguments);
    cudaMemcpy(&last, values + n - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("%lld\n", last);
    cudaFree(values);
}
