// What the runtime answers to wrong calls. The recordings are what NVIDIA's answered.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(...) (printf("%s: ", #__VA_ARGS__), show(__VA_ARGS__))
#define LAUNCH(...) (__VA_ARGS__, printf("%s: ", #__VA_ARGS__), show(cudaPeekAtLastError()))

void show(cudaError_t status) {
    cudaError_t last = cudaGetLastError();
    printf("%s (%s), last %d\n", cudaGetErrorName(status), cudaGetErrorString(status), last);
}

__device__ int variable[4];
__global__ void set(int *cell) { *cell = 1; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void insist(int n) { assert(n > 0); }
__global__ void trap() { __trap(); }

int kind_of(void *pointer) {
    cudaPointerAttributes is;
    cudaPointerGetAttributes(&is, pointer);
    return is.type * 100 + (is.devicePointer == pointer) * 10 + (is.hostPointer == pointer);
}

int main(int argc, char **argv) {
    int *device, *other, *freed, *pinned, *managed, *none, host[64] = {}, more[64], number;
    unsigned flags;
    float ms;
    cudaStream_t stream;
    cudaEvent_t never, untimed;
    cudaMalloc(&device, 256), cudaMalloc(&other, 256), cudaMalloc(&freed, 256);
    cudaMallocHost(&pinned, 256), cudaMallocManaged(&managed, 256);
    cudaStreamCreate(&stream), cudaEventCreate(&never), cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);

    if (argc > 1) {
        if (!strcmp(argv[1], "address")) set<<<1, 1>>>(NULL);
        if (!strcmp(argv[1], "misaligned")) set<<<1, 1>>>((int *)((char *)device + 1));
        if (!strcmp(argv[1], "assert")) insist<<<1, 1>>>(0);
        if (!strcmp(argv[1], "trap")) trap<<<1, 1>>>();
        SHOW(cudaGetLastError());
        SHOW(cudaDeviceSynchronize());
        SHOW(cudaGetLastError());
        SHOW(cudaMalloc(&none, 4));
        SHOW(cudaGetDeviceCount(&number));
        SHOW(cudaFree(device));
        return 0;
    }
    printf("CUDA %d\n", CUDART_VERSION / 1000);
    printf("kinds %d %d %d %d\n", kind_of(device), kind_of(pinned), kind_of(managed), kind_of(host));
    SHOW(cudaMalloc(&none, 0));
    printf("null %d\n", none == NULL);
    SHOW(cudaMallocHost(&none, 0));
    SHOW(cudaMallocManaged(&none, 0));
    SHOW(cudaMalloc((void **)NULL, 4));
    SHOW(cudaFree(NULL));
    SHOW(cudaFreeHost(NULL));
    SHOW(cudaFree(freed));
    SHOW(cudaFree(freed));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(host));
    SHOW(cudaMemcpy(device, host, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(host, device, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 256, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpy(device, other, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, other, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 256, cudaMemcpyHostToHost));
    SHOW(cudaMemcpy(more, host, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(more, host, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned, device, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, pinned, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(managed, host, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(managed, host, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(device, host, 256, (cudaMemcpyKind)9));
    SHOW(cudaMemcpy(device + 1, host, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(pinned + 1, device, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(NULL, host, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(NULL, device, 256, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(freed, host, 256, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(device, 0, 257));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(pinned, 0, 4));
    SHOW(cudaMemcpyToSymbol(host, host, 4));
    SHOW(cudaMemcpyToSymbol(variable, host, 20));
    SHOW(cudaMemcpyToSymbol(variable, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaHostGetDevicePointer(&none, pinned, 0));
    SHOW(cudaHostGetDevicePointer(&none, host, 0));
    SHOW(cudaHostGetFlags(&flags, pinned));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(host, 256, 0));
    SHOW(cudaHostRegister(host, 256, 0));
    SHOW(cudaHostUnregister(host));
    LAUNCH(set<<<1, 2000>>>(device));
    LAUNCH(set<<<0, 1>>>(device));
    LAUNCH(set<<<dim3(1, 70000), 1>>>(device));
    LAUNCH(set<<<1, 1, 1 << 20>>>(device));
    LAUNCH(bounded<<<1, 128>>>());
    SHOW(cudaLaunchKernel((void *)kind_of, 1, 1, NULL));
    SHOW(cudaSetDevice(99));
    SHOW(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)9999, 0));
    SHOW(cudaStreamCreateWithFlags(&stream, 64));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventQuery(never));
    SHOW(cudaEventSynchronize(never));
    SHOW(cudaEventElapsedTime(&ms, never, never));
    SHOW(cudaEventRecord(untimed));
    SHOW(cudaEventSynchronize(untimed));
    SHOW(cudaEventElapsedTime(&ms, untimed, untimed));
    SHOW(cudaEventRecord(NULL));
    SHOW((cudaError_t)12345);
}
