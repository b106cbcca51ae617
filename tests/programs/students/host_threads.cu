#include <cstdio>
#include <thread>

__global__ void collatz(int first, int *longest) {
    int steps = 0;
    for (long n = first + threadIdx.x; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) steps++;
    atomicMax(longest, steps);
}

void search(int first, int *result) {
    int *longest;
    cudaMalloc(&longest, sizeof(int));
    cudaMemsetAsync(longest, 0, sizeof(int), cudaStreamPerThread);
    collatz<<<1, 100, 0, cudaStreamPerThread>>>(first, longest);
    cudaMemcpyAsync(result, longest, sizeof(int), cudaMemcpyDeviceToHost, cudaStreamPerThread);
    cudaStreamSynchronize(cudaStreamPerThread);
    cudaFree(longest);
}

int main() {
    int results[4];
    std::thread threads[4];
    for (int i = 0; i < 4; i++) threads[i] = std::thread(search, 1 + 100 * i, &results[i]);
    for (int i = 0; i < 4; i++) {
        threads[i].join();
        printf("from %d: %d steps\n", 1 + 100 * i, results[i]);
    }
}
