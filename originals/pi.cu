// Pi is the area under 4 / (1 + x^2) from 0 to 1. Each thread adds up some thin strips of it, and
// each block adds up its threads. There is no input to read, only arithmetic, here in doubles.
//
//   one-block    one block does it all, so one multiprocessor works and the others idle.
//   multi-block  every multiprocessor works, and the host adds the blocks' sums.

#include "common/check.cuh"
#include "common/grid.cuh"

// The area of every `stride`th strip from `first`, each as high as the curve is at its middle.
__device__ double area(size_t first, size_t stride, size_t steps) {
    double width = 1.0 / steps, heights = 0.0;
    for (size_t strip = first; strip < steps; strip += stride) {
        double x = (strip + 0.5) * width;
        heights += 4.0 / (1.0 + x * x);
    }
    return heights * width;
}

// Writes the sum of the block's values to `total`. Every thread of the block must call it.
__device__ void add_up(double value, double *total) {
    __shared__ double sums[MAX_BLOCK];
    unsigned me = threadIdx.x;

    sums[me] = value;
    __syncthreads();
    for (unsigned half = next_power_of_two(blockDim.x) / 2; half > 0; half /= 2) {
        if (me < half && me + half < blockDim.x) sums[me] += sums[me + half];
        __syncthreads();
    }
    if (me == 0) *total = sums[0];
}

extern "C" __global__ void pi_one_block(size_t steps, double *partials, size_t partials_len) {
    add_up(area(threadIdx.x, blockDim.x, steps), &partials[0]);
}

extern "C" __global__ void pi_multi_block(size_t steps, double *partials, size_t partials_len) {
    add_up(area(global_id(), grid_threads(), steps), &partials[blockIdx.x]);
}

enum { STEPS = SIZE(10000000, 500000), THREADS = 256, BLOCKS = 1024 };

// Gives pi, or NaN after an error.
static double integrate(void (*kernel)(size_t, double *, size_t), unsigned blocks) {
    double *dev_partials = NULL, partials[BLOCKS], total = NAN;

    CHECK(cudaMalloc(&dev_partials, blocks * sizeof(double)));
    kernel<<<blocks, THREADS>>>(STEPS, dev_partials, blocks);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(partials, dev_partials, blocks * sizeof(double), cudaMemcpyDeviceToHost));
    total = 0.0;
    for (unsigned i = 0; i < blocks; i++) total += partials[i];

cleanup:
    cudaFree(dev_partials);
    return total;
}

int main(void) {
    const double pi = acos(-1.0);
    bool ok = report("one-block", fabs(integrate(pi_one_block, 1) - pi) < 1e-9);
    ok &= report("multi-block", fabs(integrate(pi_multi_block, BLOCKS) - pi) < 1e-9);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
