#include <stdio.h>
#include <stdlib.h>

__global__ void saxpy(int n, float a, float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
    int n = 10000;
    size_t size = n * sizeof(float);
    float *x = (float *)malloc(size), *y = (float *)malloc(size), *d_x, *d_y;
    for (int i = 0; i < n; i++) x[i] = i * 0.1f, y[i] = 1.0f / (i + 1);
    cudaMalloc((void **)&d_x, size);
    cudaMalloc((void **)&d_y, size);
    cudaMemcpy(d_x, x, size, cudaMemcpyHostToDevice);
    cudaMemcpy(d_y, y, size, cudaMemcpyHostToDevice);
    saxpy<<<(n + 255) / 256, 256>>>(n, 2.5f, d_x, d_y);
    cudaMemcpy(y, d_y, size, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i += 1999) printf("y[%d] = %.9g\n", i, y[i]);
    cudaFree(d_x);
    cudaFree(d_y);
    free(x);
    free(y);
}
