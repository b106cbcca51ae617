// The classic mistakes in C, to see what each does on a real GPU. `record.sh` runs them one by one.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../kernels/c/mistakes.cu"

__global__ void triple(const unsigned *input, unsigned *output, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) output[i] = 3 * input[i];
}

__global__ void transpose(const unsigned *input, unsigned *output) {
    output[blockIdx.x * 1024 + threadIdx.x] = input[threadIdx.x * 1024 + blockIdx.x];
}

// Stands for whatever ran before. Otherwise a kernel would find its own last answers in shared memory.
__global__ void other_work() {
    __shared__ volatile unsigned cells[1024];
    cells[threadIdx.x] = 12345;
}

enum { MOST = 1024 * 1024 };
static unsigned results[MOST];

static unsigned *filled(unsigned n, unsigned value) {
    unsigned *buffer = NULL;
    for (unsigned i = 0; i < n; i++) results[i] = value;
    cudaMalloc(&buffer, n * sizeof(unsigned));
    cudaMemcpy(buffer, results, n * sizeof(unsigned), cudaMemcpyHostToDevice);
    return buffer;
}

// Waits, and counts the elements that are not `right(i)`. After an error it ends the program.
template <typename Right> static unsigned wrong(const unsigned *buffer, unsigned n, Right right) {
    cudaError_t error = cudaMemcpy(results, buffer, n * sizeof(unsigned), cudaMemcpyDefault);
    if (error != cudaSuccess) {
        printf("a later call fails: \"%s\"\n", cudaGetErrorString(error));
        exit(0);
    }
    unsigned count = 0;
    for (unsigned i = 0; i < n; i++) count += results[i] != right(i);
    return count;
}

static void expect(const unsigned *buffer, unsigned n, unsigned value) {
    unsigned count = wrong(buffer, n, [=](unsigned) { return value; });
    printf("%u of %u elements are wrong, and no error is shown\n", count, n);
}

// A race may pass, so this launches again and again, on `n` fresh zeros.
template <typename Launch, typename Right> static void repeat(Launch launch, unsigned n, Right right) {
    unsigned failures = 0, *out = filled(n, 0);
    for (int run = 0; run < 1000; run++) {
        cudaMemset(out, 0, n * sizeof(unsigned));
        other_work<<<1024, 1024>>>();
        launch(out);
        failures += wrong(out, n, right) > 0;
    }
    printf("%u of 1000 launches give a wrong result, and no error is shown\n", failures);
}

static void count_into_bins() {
    unsigned *bins;
    cudaMalloc(&bins, 4 * sizeof(unsigned));
    count_into_bins<<<1, 64>>>(bins);
    expect(bins, 4, 16);
}

static void host_pointer() {
    unsigned on_host[1000] = {1}, *output = filled(1000, 0);
    triple<<<4, 256>>>(on_host, output, 1000);
    expect(output, 1, 3);
}

static void device_pointer() {
    unsigned *output = filled(1000, 3);
    printf("%u\n", output[0]);
}

static void use_after_free() {
    unsigned *input = filled(1000, 1), *output = filled(1000, 0);
    cudaFree(output);
    unsigned *bystander = filled(1000, 7);
    triple<<<4, 256>>>(input, output, 1000);
    expect(bystander, 1000, 7);
}

static void output_is_input(unsigned *matrix) {
    transpose<<<1024, 1024>>>(matrix, matrix);
}

static void read_before_waiting() {
    unsigned *output = filled(MOST, 3), *on_host;
    cudaMallocHost(&on_host, MOST * sizeof(unsigned));
    on_host[MOST - 1] = 0;
    cudaMemcpyAsync(on_host, output, MOST * sizeof(unsigned), cudaMemcpyDeviceToHost);
    printf("the last element is %u, and should be 3\n", on_host[MOST - 1]);
}

static void grid_rounded_down() {
    unsigned *input = filled(1000, 1), *output = filled(1000, 0);
    triple<<<1000 / 256, 256>>>(input, output, 1000);
    expect(output, 1000, 3);
}

static void buffer_too_short() {
    unsigned *input = filled(1000, 1), *output;
    cudaMalloc(&output, 1000); // Bytes, not elements.
    unsigned *bystander = filled(1000, 7);
    triple<<<4, 256>>>(input, output, 1000);
    expect(bystander, 1000, 7);
}

static void block_too_large() {
    unsigned *input = filled(1000, 1), *output = filled(1000, 0);
    triple<<<1, 2000>>>(input, output, 1000);
    expect(output, 1000, 3);
}

#define CASE(name) if (argc == 2 && strcmp(argv[1], #name) == 0)
#define LAUNCH(...) [=](unsigned *out) { __VA_ARGS__; }
#define RIGHT(value) [](unsigned i) { return (unsigned)(value); }

int main(int argc, char **argv) {
    // While one small buffer lives, the driver keeps the pages that such buffers share.
    unsigned *spare = filled(64, 0);

    CASE(neighbour_without_barrier)
    repeat(LAUNCH(neighbour_without_barrier<<<1, 64>>>(out)), 64, RIGHT((i + 32) % 64));
    CASE(refill_without_barrier)
    repeat(LAUNCH(refill_without_barrier<<<1, 64>>>(out, 1000)), 64, RIGHT(499500));
    CASE(warp_in_step) repeat(LAUNCH(warp_in_step<<<1, 32>>>(out)), 1, RIGHT(32));
    CASE(barrier_across_blocks)
    repeat(LAUNCH(cudaMemset(spare, 0, 8); barrier_across_blocks<<<2, 1>>>(spare, out)), 1, RIGHT(2));
    CASE(add_without_atomic) repeat(LAUNCH(add_without_atomic<<<1, 64>>>(out)), 1, RIGHT(2016));
    CASE(different_barriers) repeat(LAUNCH(different_barriers<<<1, 64>>>(out)), 32, RIGHT(3));
    CASE(last_block_reads_garbage)
    repeat(LAUNCH(last_block_reads_garbage<<<2, 8>>>(out, 15)), 2, RIGHT(i == 0 ? 28 : 77));
    CASE(guard_too_wide) repeat(LAUNCH(guard_too_wide<<<1, 64>>>(out, 50)), 51, RIGHT(i < 50));
    CASE(carve_floats) repeat(LAUNCH(carve_floats<<<1, 8, 64>>>(3)), 1, RIGHT(0));
    CASE(wait_for_nobody) repeat(LAUNCH(wait_for_nobody<<<1, 1>>>(out)), 1, RIGHT(0));
    CASE(count_into_bins) cudaFree(filled(4, 99)), count_into_bins();
    CASE(host_pointer) host_pointer();
    CASE(device_pointer) device_pointer();
    CASE(use_after_free) use_after_free();
    CASE(read_before_waiting) read_before_waiting();
    CASE(grid_rounded_down) grid_rounded_down();
    CASE(buffer_too_short) buffer_too_short();
    CASE(block_too_large) block_too_large();
    CASE(output_is_input) {
        unsigned *matrix = filled(MOST, 0);
        for (unsigned i = 0; i < MOST; i++) results[i] = i;
        cudaMemcpy(matrix, results, sizeof results, cudaMemcpyHostToDevice);
        output_is_input(matrix);
        unsigned count = wrong(matrix, MOST, RIGHT(i % 1024 * 1024 + i / 1024));
        printf("%u of %u elements are wrong, and no error is shown\n", count, MOST);
    }
}
