// A warp that waits for memory costs nothing, so long as its multiprocessor has others to run. This
// one kernel is launched in many ways, to show what keeps the memory busy and what the arithmetic.
//
//   block-size     a multiprocessor holds only whole blocks, and only so many.
//   shared-memory  the more that a block reserves, the fewer fit.
//   loads          a few warps are enough, if each has several loads on their way.
//   arithmetic     with enough work for each byte, memory is no longer the limit.

#include "common/check.cuh"
#include "common/grid.cuh"

// By Horner's rule: a multiplication and an addition for each power, which fuse into one instruction.
template <int N> __device__ float sum_of_series(const float *xs, unsigned degree) {
    float totals[N];
    for (int k = 0; k < N; k++) totals[k] = 1.0f;
    for (unsigned power = 0; power < degree; power++)
        for (int k = 0; k < N; k++) totals[k] = totals[k] * xs[k] + 1.0f;
    float sum = totals[0];
    for (int k = 1; k < N; k++) sum += totals[k];
    return sum;
}

// Adds up 1 + x + x^2 + ..., as far as the power `degree`, for each value x. A thread loads LOADS
// values before it uses any, and leaves its sum for the host to add. Any grid.
template <int LOADS>
__device__ void series(const float *__restrict__ values, size_t len, unsigned degree, float *sums,
                       size_t sums_len) {
    size_t part = len / LOADS;
    float sum = 0.0f, xs[LOADS];
    for (size_t i = global_id(); i < part; i += grid_threads()) {
        for (int k = 0; k < LOADS; k++) xs[k] = values[k * part + i];
        sum += sum_of_series<LOADS>(xs, degree);
    }
    for (size_t i = LOADS * part + global_id(); i < len; i += grid_threads()) {
        xs[0] = values[i];
        sum += sum_of_series<1>(xs, degree);
    }
    if (global_id() < sums_len) sums[global_id()] = sum;
}

// A template cannot have C linkage, so each of its uses gets a kernel of its own.
#define SERIES(LOADS)                                                                           \
    extern "C" __global__ void series_##LOADS(const float *__restrict__ values, size_t len,     \
                                              unsigned degree, float *sums, size_t sums_len) {  \
        series<LOADS>(values, len, degree, sums, sums_len);                                     \
    }
SERIES(1)
SERIES(2)
SERIES(4)
SERIES(8)
SERIES(16)

enum { N = SIZE(1 << 20, 4099) };

struct Point {
    const char *name;
    void (*kernel)(const float *, size_t, unsigned, float *, size_t);
    unsigned threads, shared_bytes, degree;
};

// Launches as many blocks as the device holds at once, and says whether their sum is right.
static bool run(Point point, const float *values) {
    float *dev_values = NULL, *dev_sums = NULL, *sums = NULL;
    int multiprocessors = 0, resident = 0;
    unsigned blocks = 0, threads = 0;
    double total = 0.0, exact = 0.0;
    bool right = false;

    CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, point.kernel, point.threads,
                                                        point.shared_bytes));
    blocks = min((unsigned)(multiprocessors * resident), blocks_for(N, point.threads));
    threads = blocks * point.threads;
    printf("%2u warps a multiprocessor: ", resident * point.threads / LANES);

    sums = (float *)host_alloc(threads, sizeof(float));
    CHECK(cudaMalloc(&dev_values, N * sizeof(float)));
    CHECK(cudaMalloc(&dev_sums, threads * sizeof(float)));
    CHECK(cudaMemcpy(dev_values, values, N * sizeof(float), cudaMemcpyHostToDevice));
    point.kernel<<<blocks, point.threads, point.shared_bytes>>>(dev_values, N, point.degree, dev_sums, threads);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(sums, dev_sums, threads * sizeof(float), cudaMemcpyDeviceToHost));

    for (unsigned i = 0; i < threads; i++) total += sums[i];
    for (int i = 0; i < N; i++) exact += (1 - pow((double)values[i], point.degree + 1.0)) / (1.0 - values[i]);
    // A rounding of at most 2^-24 for each power, and for each value that a thread adds.
    right = fabs(total - exact) <= exact * (point.degree + N / threads + 18) / (1 << 24);

cleanup:
    cudaFree(dev_sums);
    cudaFree(dev_values);
    free(sums);
    return report(point.name, right);
}

int main(void) {
    static float values[N];
    for (int i = 0; i < N; i++) values[i] = random_unit();

    const Point points[] = {
        {"32 threads", series_1, 32, 0, 1},      {"256 threads", series_1, 256, 0, 1},
        {"768 threads", series_1, 768, 0, 1},    {"16 KiB", series_1, 64, 16 << 10, 1},
        {"48 KiB", series_1, 64, 48 << 10, 1},   {"2 loads", series_2, 64, 48 << 10, 1},
        {"4 loads", series_4, 64, 48 << 10, 1},  {"16 loads", series_16, 64, 48 << 10, 1},
        {"degree 16", series_8, 256, 0, 16},     {"degree 256", series_8, 256, 0, 256},
    };
    bool ok = true;
    for (Point point : points) ok &= run(point, values);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
