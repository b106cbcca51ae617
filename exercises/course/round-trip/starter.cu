// Finish: `triple_all` should have the GPU multiply each of `values` by 3, into `results`.
//
// This is host code, and the kernel is written already. It needs a thread for each element. But a
// kernel cannot reach the host's memory, so the values must go to the device, and the results must
// come back. Free what you allocate.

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
    // TODO: copy `values` to the device, launch `triple` in blocks of `BLOCK`, and copy back.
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
