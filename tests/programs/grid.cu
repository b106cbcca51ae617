// A cooperative launch, and more than 48 KiB of shared memory. grid.out is what a GPU printed.
#include <cooperative_groups.h>
#include <stdio.h>

__global__ void rotate(int *values, int rounds) {
    auto grid = cooperative_groups::this_grid();
    int me = grid.thread_rank();
    values[me] = me;
    for (int round = 0; round < rounds; round++) {
        grid.sync();
        int next = values[(me + 100) % grid.size()];
        grid.sync();
        values[me] = next + round;
    }
}

__global__ void roomy(int *out) {
    extern __shared__ int cells[];
    cells[15000] = 7;
    *out = cells[15000 * blockDim.x];
}

int main() {
    int *values, rounds = 3, host[256];
    cudaMalloc(&values, sizeof host);
    void *arguments[] = {&values, &rounds};
    puts(cudaGetErrorString(cudaLaunchCooperativeKernel((void *)rotate, 4, 64, arguments)));
    cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 64000);
    roomy<<<1, 1, 64000>>>(values + 1);
    cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", host[0], host[1], host[100], host[255]);
    cudaFree(values);
}
