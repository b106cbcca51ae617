#include <stdio.h>

__global__ void sieve(bool *composite, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    bool found = i < 2;
    for (int d = 2; d * d <= i; d++) found |= i % d == 0;
    composite[i] = found;
}

int main() {
    bool *d_composite, composite[60];
    cudaError_t status = cudaMalloc(&d_composite, (size_t)1 << 50);
    if (status != cudaSuccess) {
        printf("%s: %s\n", cudaGetErrorName(status), cudaGetErrorString(status));
        int peeked = cudaPeekAtLastError(), got = cudaGetLastError(), again = cudaGetLastError();
        printf("%d %d %d\n", peeked, got, again);
        cudaMalloc(&d_composite, sizeof composite);
    }
    sieve<<<2, 32>>>(d_composite, 60);
    cudaMemcpy(composite, d_composite, sizeof composite, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 60; i++)
        if (!composite[i]) printf("%d ", i);
    printf("\n");
    cudaFree(d_composite);
}
