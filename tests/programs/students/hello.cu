#include <stdio.h>

__global__ void hello() { printf("Hello from thread %d\n", threadIdx.x); }

int main() {
    printf("Before the launch\n");
    hello<<<1, 4>>>();
    printf("After the launch\n");
    cudaDeviceSynchronize();
    printf("After the wait\n");
    return 0;
}
