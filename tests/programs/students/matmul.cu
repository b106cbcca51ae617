#include <stdio.h>
#include <vector>

#define TILE 16

__global__ void matmul(const float *A, const float *B, float *C, int n) {
    __shared__ float a[TILE][TILE], b[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        a[ty][tx] = row < n && t + tx < n ? A[row * n + t + tx] : 0;
        b[ty][tx] = col < n && t + ty < n ? B[(t + ty) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a[ty][k] * b[k][tx];
        __syncthreads();
    }
    if (row < n && col < n) C[row * n + col] = sum;
}

int main() {
    const int n = 50, bytes = n * n * sizeof(float);
    std::vector<float> A(n * n), B(n * n), C(n * n);
    for (int i = 0; i < n * n; i++) A[i] = i % 11 / 3.0f, B[i] = i % 5 - 1.7f;
    float *dA, *dB, *dC;
    cudaMalloc(&dA, bytes);
    cudaMalloc(&dB, bytes);
    cudaMalloc(&dC, bytes);
    cudaMemcpy(dA, A.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(dB, B.data(), bytes, cudaMemcpyHostToDevice);
    matmul<<<dim3(4, 4), dim3(TILE, TILE)>>>(dA, dB, dC, n);
    cudaMemcpy(C.data(), dC, bytes, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i += 7) printf("C[%d][%d] = %.9g\n", i, i, C[i * n + i]);
    cudaFree(dA);
    cudaFree(dB);
    cudaFree(dC);
}
