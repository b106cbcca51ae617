#include <stdio.h>

__global__ void twice(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

int main() {
    const int chunk = 640, chunks = 6;
    int *host, *device;
    cudaStream_t streams[2];
    cudaMallocHost(&host, chunk * chunks * sizeof(int));
    cudaMalloc(&device, chunk * chunks * sizeof(int));
    for (auto &stream : streams) cudaStreamCreate(&stream);
    for (int c = 0; c < chunks; c++) {
        // The host fills one chunk while the device works on those before it.
        int at = c * chunk;
        for (int i = at; i < at + chunk; i++) host[i] = i;
        cudaMemcpyAsync(device + at, host + at, chunk * sizeof(int), cudaMemcpyHostToDevice, streams[c % 2]);
        twice<<<chunk / 64, 64, 0, streams[c % 2]>>>(device + at);
        cudaMemcpyAsync(host + at, device + at, chunk * sizeof(int), cudaMemcpyDeviceToHost, streams[c % 2]);
    }
    for (int s = 0; s < 2; s++) {
        cudaStreamSynchronize(streams[s]);
        for (int c = s; c < chunks; c += 2) printf("chunk %d ends in %d\n", c, host[(c + 1) * chunk - 1]);
        cudaStreamDestroy(streams[s]);
    }
    cudaFreeHost(host);
    cudaFree(device);
}
