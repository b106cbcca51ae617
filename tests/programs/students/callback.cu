#include <atomic>
#include <cstdio>

std::atomic<bool> done;

__global__ void add_one(int *value) { ++*value; }

void show(void *value) {
    printf("the stream has reached %d\n", *(int *)value);
    *(int *)value *= 10;
}

void finish(cudaStream_t, cudaError_t status, void *) { done = status == cudaSuccess; }

int main() {
    int *value;
    cudaStream_t stream;
    cudaMallocHost(&value, sizeof(int));
    cudaStreamCreate(&stream);
    *value = 0;
    for (int i = 0; i < 3; i++) {
        add_one<<<1, 1, 0, stream>>>(value);
        cudaLaunchHostFunc(stream, show, value);
    }
    cudaStreamAddCallback(stream, finish, nullptr, 0);
    while (!done) {}
    printf("at last %d\n", *value);
    cudaFreeHost(value);
}
