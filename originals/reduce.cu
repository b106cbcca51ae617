// A sum as a tree: each round halves the values that are left. The rungs differ in who adds what.
//
//   interleaved  every second thread adds, then every fourth. Most lanes of every warp idle.
//   strided      the same additions, by the first threads. Their cells collide in the same banks.
//   sequential   the first half adds the second half. No idle lanes, no collisions.
//   multi-block  each thread first adds many values alone, which needs no barrier.
//   shuffle      the tree passes values between registers (common/sums.cuh).
//   tuned        wide loads, and the last block finishes the sum (tuned/reduce.cuh).
//
// All but tuned leave one sum a block in `partials`, for the host to add. The first three need a
// thread for each value.

#include "common/check.cuh"
#include "common/sums.cuh"
#include "tuned/reduce.cuh"

// A thread past the end still fills its cell, or the last block would add whatever was there.
__device__ float own_value(const float *values, size_t len) {
    return global_id() < len ? values[global_id()] : 0.0f;
}

__device__ float own_sum(const float *values, size_t len) {
    float sum = 0.0f;
    for (size_t i = global_id(); i < len; i += grid_threads()) sum += values[i];
    return sum;
}

extern "C" __global__ void reduce_interleaved(const float *values, size_t len, float *partials,
                                              size_t partials_len) {
    __shared__ float sums[MAX_BLOCK];
    unsigned me = threadIdx.x;
    sums[me] = own_value(values, len);
    __syncthreads();

    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        if (me % (2 * distance) == 0 && me + distance < blockDim.x) sums[me] += sums[me + distance];
        __syncthreads();
    }
    if (me == 0) partials[blockIdx.x] = sums[0];
}

extern "C" __global__ void reduce_strided(const float *values, size_t len, float *partials,
                                          size_t partials_len) {
    __shared__ float sums[MAX_BLOCK];
    unsigned me = threadIdx.x;
    sums[me] = own_value(values, len);
    __syncthreads();

    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        unsigned cell = 2 * distance * me;
        if (cell + distance < blockDim.x) sums[cell] += sums[cell + distance];
        __syncthreads();
    }
    if (me == 0) partials[blockIdx.x] = sums[0];
}

// The sequential tree. Every thread of the block must call it.
__device__ void add_halves(float value, float *partials) {
    __shared__ float sums[MAX_BLOCK];
    unsigned me = threadIdx.x;
    sums[me] = value;
    __syncthreads();

    for (unsigned half = next_power_of_two(blockDim.x) / 2; half > 0; half /= 2) {
        if (me < half && me + half < blockDim.x) sums[me] += sums[me + half];
        __syncthreads();
    }
    if (me == 0) partials[blockIdx.x] = sums[0];
}

extern "C" __global__ void reduce_sequential(const float *values, size_t len, float *partials,
                                             size_t partials_len) {
    add_halves(own_value(values, len), partials);
}

// Any grid.
extern "C" __global__ void reduce_multi_block(const float *values, size_t len, float *partials,
                                              size_t partials_len) {
    add_halves(own_sum(values, len), partials);
}

// Any grid of whole warps.
extern "C" __global__ void reduce_shuffle(const float *values, size_t len, float *partials,
                                          size_t partials_len) {
    float sum = block_sum(own_sum(values, len));
    if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

enum { N = SIZE(1 << 22, 1 << 18), THREADS = 256, FEW_BLOCKS = 1024, MANY_BLOCKS = N / THREADS };

typedef void (*Kernel)(const float *, size_t, float *, size_t);

// Gives the sum of `values`, or NaN after an error. With no kernel, it uses the tuned one.
static double reduce(Kernel kernel, unsigned blocks, const float *values) {
    static float partials[MANY_BLOCKS];
    float *dev_values = NULL, *dev_partials = NULL, *dev_total = NULL;
    unsigned *dev_tickets = NULL, sums = kernel ? blocks : 1;
    double total = NAN;

    CHECK(cudaMalloc(&dev_values, N * sizeof(float)));
    CHECK(cudaMalloc(&dev_partials, blocks * sizeof(float)));
    CHECK(cudaMemcpy(dev_values, values, N * sizeof(float), cudaMemcpyHostToDevice));

    if (kernel) {
        kernel<<<blocks, THREADS>>>(dev_values, N, dev_partials, blocks);
    } else {
        CHECK(cudaMalloc(&dev_total, sizeof(float)));
        CHECK(cudaMalloc(&dev_tickets, sizeof(unsigned)));
        CHECK(cudaMemset(dev_tickets, 0, sizeof(unsigned)));
        reduce_tuned<<<blocks, THREADS>>>(dev_values, N, dev_partials, blocks, dev_tickets, dev_total);
    }
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(partials, kernel ? dev_partials : dev_total, sums * sizeof(float),
                     cudaMemcpyDeviceToHost));
    total = 0.0;
    for (unsigned i = 0; i < sums; i++) total += partials[i];

cleanup:
    cudaFree(dev_tickets);
    cudaFree(dev_total);
    cudaFree(dev_partials);
    cudaFree(dev_values);
    return total;
}

int main(void) {
    static float values[N];
    double exact = 0.0;
    for (int i = 0; i < N; i++) exact += values[i] = random_unit();
    // No value passes through more than 32 roundings, each of at most 2^-24.
    double bound = exact * 32 / (1 << 24);

    const char *names[] = {"interleaved", "strided", "sequential", "multi-block", "shuffle", "tuned"};
    Kernel kernels[] = {reduce_interleaved, reduce_strided, reduce_sequential,
                        reduce_multi_block, reduce_shuffle, NULL};
    bool ok = true;
    for (int i = 0; i < 6; i++) {
        double total = reduce(kernels[i], i < 3 ? MANY_BLOCKS : FEW_BLOCKS, values);
        ok &= report(names[i], fabs(total - exact) <= bound);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
