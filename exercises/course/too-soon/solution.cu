// The host must wait for the stream before it reads what the stream's last copy writes.

#include <stdio.h>
#include <stdlib.h>

#define BLOCK 256
#define CHECK(call) check(call, __LINE__)

void check(cudaError_t status, int line) {
    if (status != cudaSuccess) {
        fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
        exit(1);
    }
}

__global__ void triple(const unsigned *input, unsigned *output, size_t len) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < len)
        output[i] = 3 * input[i];
}

void triple_all(const unsigned *values, unsigned *results, size_t len) {
    size_t bytes = len * sizeof(unsigned);
    unsigned *pinned, *input, *output;
    cudaStream_t stream;
    CHECK(cudaMallocHost(&pinned, bytes));
    CHECK(cudaMalloc(&input, bytes));
    CHECK(cudaMalloc(&output, bytes));
    CHECK(cudaStreamCreate(&stream));
    for (size_t i = 0; i < len; i++)
        pinned[i] = values[i];

    CHECK(cudaMemcpyAsync(input, pinned, bytes, cudaMemcpyHostToDevice, stream));
    triple<<<(len + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(input, output, len);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(pinned, output, bytes, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(stream));
    for (size_t i = 0; i < len; i++)
        results[i] = pinned[i];

    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFree(input));
    CHECK(cudaFree(output));
    CHECK(cudaFreeHost(pinned));
}

// Each argument is a number of values to try.
int main(int argc, char **argv) {
    for (int argument = 1; argument < argc; argument++) {
        size_t len = atoi(argv[argument]);
        unsigned *values = (unsigned *)calloc(len, sizeof(unsigned));
        unsigned *results = (unsigned *)calloc(len, sizeof(unsigned));
        for (size_t i = 0; i < len; i++)
            values[i] = i + 1;

        triple_all(values, results, len);

        unsigned sum = 0;
        for (size_t i = 0; i < len; i++)
            sum += results[i];
        printf("1 to %zu, tripled, add up to %u\n", len, sum);
        free(values);
        free(results);
    }
    return 0;
}
