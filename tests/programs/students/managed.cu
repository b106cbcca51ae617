#include <iostream>

__global__ void square(int *values, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) values[i] *= values[i];
}

int main() {
    const int n = 3000;
    int *values;
    cudaMallocManaged(&values, n * sizeof(int));
    for (int i = 0; i < n; i++) values[i] = i % 7;
    for (int round = 0; round < 3; round++) {
        square<<<4, 128>>>(values, n);
        cudaDeviceSynchronize();
        long sum = 0;
        for (int i = 0; i < n; i++) sum += values[i];
        std::cout << "round " << round << ": " << sum << std::endl;
        values[round] = 3;
    }
    cudaFree(values);
}
