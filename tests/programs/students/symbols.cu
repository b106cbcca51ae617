#include <stdio.h>

__constant__ int weights[3];
__device__ int table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__device__ int total;

__global__ void smooth() {
    int i = threadIdx.x + 1;
    atomicAdd(&total, weights[0] * table[i - 1] + weights[1] * table[i] + weights[2] * table[i + 1]);
}

int main() {
    int w[3] = {1, 2, 1}, nine = 9, result, *address;
    size_t size;
    cudaMemcpyToSymbol(weights, w, sizeof w);
    cudaMemcpyToSymbol(table, &nine, sizeof nine, 3 * sizeof(int));
    smooth<<<1, 6>>>();
    cudaMemcpyFromSymbol(&result, total, sizeof result);
    printf("total %d\n", result);

    cudaGetSymbolAddress((void **)&address, table);
    cudaGetSymbolSize(&size, table);
    cudaMemset(address, 0, size / 2);
    smooth<<<1, 6>>>();
    cudaMemcpyFromSymbol(&result, total, sizeof result);
    printf("total %d, from a table of %zu bytes\n", result, size);
}
