#include <stdio.h>

__managed__ int largest = -1;
__managed__ int values[100];

__global__ void find_largest(const int *from) { atomicMax(&largest, from[threadIdx.x]); }

int main() {
    printf("at first %d\n", largest);
    for (int i = 0; i < 100; i++) values[i] = i * 37 % 91;
    find_largest<<<1, 100>>>(values);
    cudaDeviceSynchronize();
    printf("largest %d\n", largest);
}
