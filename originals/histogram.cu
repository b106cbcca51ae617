// A histogram of bytes: many threads add to the same few counters.
//
//   cpu     one loop on the host.
//   racy    a plain increment. Broken on purpose.
//   global  an atomic increment. Right, but the whole grid queues for 256 counters.
//   shared  each block counts in shared memory, and adds its totals once.
//   tuned   wide loads, and one set of counters a lane (tuned/histogram.cuh).
//
// All of them add to `bins`, so the host clears it first. The bytes are `unsigned char`: a plain
// `char` above 127 may be negative, and would index before the bins.

#define BINS 256

#include "common/check.cuh"
#include "common/grid.cuh"
#include "tuned/histogram.cuh"

// Two threads can both read 7 and both write 8. One count is then lost.
extern "C" __global__ void histogram_racy(const unsigned char *__restrict__ bytes, size_t len,
                                          unsigned *bins) {
    for (size_t i = global_id(); i < len; i += grid_threads()) bins[bytes[i]]++;
}

// An atomic reads, adds and writes as one step.
extern "C" __global__ void histogram_global(const unsigned char *__restrict__ bytes, size_t len,
                                            unsigned *bins) {
    for (size_t i = global_id(); i < len; i += grid_threads()) atomicAdd(&bins[bytes[i]], 1);
}

// Only the threads of one block compete for a counter, in memory that is far closer.
extern "C" __global__ void histogram_shared(const unsigned char *__restrict__ bytes, size_t len,
                                            unsigned *bins) {
    __shared__ unsigned counts[BINS];

    // A loop, because a block may have fewer threads than there are bins.
    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x) counts[bin] = 0;
    __syncthreads();

    for (size_t i = global_id(); i < len; i += grid_threads()) atomicAdd(&counts[bytes[i]], 1);
    __syncthreads();

    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&bins[bin], counts[bin]);
}

typedef void (*Kernel)(const unsigned char *, size_t, unsigned *);

// Counts `bytes` into `bins`. Gives false after an error.
static bool histogram(Kernel kernel, const unsigned char *bytes, size_t len, unsigned *bins) {
    unsigned char *dev_bytes = NULL;
    unsigned *dev_bins = NULL;
    int multiprocessors = 0;
    bool done = false;

    CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    CHECK(cudaMalloc(&dev_bytes, len));
    CHECK(cudaMalloc(&dev_bins, BINS * sizeof(unsigned)));
    CHECK(cudaMemcpy(dev_bytes, bytes, len, cudaMemcpyHostToDevice));
    CHECK(cudaMemset(dev_bins, 0, BINS * sizeof(unsigned)));

    kernel<<<2 * multiprocessors, MAX_BLOCK>>>(dev_bytes, len, dev_bins);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(bins, dev_bins, BINS * sizeof(unsigned), cudaMemcpyDeviceToHost));
    done = true;

cleanup:
    cudaFree(dev_bins);
    cudaFree(dev_bytes);
    return done;
}

int main(void) {
    const size_t len = SIZE(100 << 20, 1 << 19);
    unsigned char *bytes = (unsigned char *)host_alloc(len, 1);
    for (size_t i = 0; i < len; i++) bytes[i] = (unsigned char)rand();

    unsigned expected[BINS] = {0}, bins[BINS] = {0};
    for (size_t i = 0; i < len; i++) expected[bytes[i]]++;

    bool ok = histogram(histogram_racy, bytes, len, bins);
    size_t counted = 0;
    for (int bin = 0; bin < BINS; bin++) counted += bins[bin];
    printf("%-20s broken on purpose: lost %zu of %zu counts\n", "racy", len - counted, len);

    const char *names[] = {"global", "shared", "tuned"};
    Kernel kernels[] = {histogram_global, histogram_shared, histogram_tuned};
    for (int i = 0; i < 3; i++)
        ok &= report(names[i], histogram(kernels[i], bytes, len, bins) &&
                                   memcmp(bins, expected, sizeof bins) == 0);
    free(bytes);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
