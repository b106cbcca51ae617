#include <stdio.h>

__global__ void produce(int *values) { values[threadIdx.x] = threadIdx.x * 3; }
__global__ void consume(const int *values, int *sum) { atomicAdd(sum, values[threadIdx.x]); }

int main() {
    int *values, *sum, result;
    cudaStream_t producer, consumer;
    cudaEvent_t start, ready, stop;
    cudaMalloc(&values, 64 * sizeof(int));
    cudaMalloc(&sum, sizeof(int));
    cudaStreamCreateWithFlags(&producer, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);

    cudaEventRecord(start, producer);
    produce<<<1, 64, 0, producer>>>(values);
    cudaEventRecord(ready, producer);
    cudaMemsetAsync(sum, 0, sizeof(int), consumer);
    cudaStreamWaitEvent(consumer, ready);
    consume<<<1, 64, 0, consumer>>>(values, sum);
    cudaEventRecord(stop, consumer);
    while (cudaEventQuery(stop) == cudaErrorNotReady) {}

    float ms = -1;
    cudaEventElapsedTime(&ms, start, stop);
    cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
    printf("sum %d, timed: %s, %s\n", result, ms >= 0 ? "yes" : "no", cudaGetErrorString(cudaGetLastError()));
    cudaFree(values);
    cudaFree(sum);
}
