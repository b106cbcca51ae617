// c = a + b, element by element: four ways to share the elements among threads.
//
//   one-block           a thread an element, in one block. A block has at most 1,024 threads.
//   block-per-element   no such limit, but 31 of a warp's 32 lanes sit idle.
//   thread-per-element  many blocks of many threads.
//   grid-stride         a grid of any size, in which each thread takes several elements.
//   tuned               four elements a load (tuned/vector-add.cuh).

#include "common/check.cuh"
#include "common/clock.cuh"
#include "tuned/vector-add.cuh"

// One block, with at least as many threads as there are elements.
template <typename T> __device__ void one_block(const T *a, const T *b, T *c, size_t len) {
    size_t i = threadIdx.x;
    if (i < len) c[i] = a[i] + b[i];
}

// Blocks of one thread, at least as many as there are elements.
template <typename T> __device__ void block_per_element(const T *a, const T *b, T *c, size_t len) {
    size_t i = blockIdx.x;
    if (i < len) c[i] = a[i] + b[i];
}

// At least as many threads in the grid as there are elements.
template <typename T> __device__ void thread_per_element(const T *a, const T *b, T *c, size_t len) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    // The last block may reach past the end.
    if (i < len) c[i] = a[i] + b[i];
}

// Any grid. Neighbouring threads take neighbouring elements at every step, so a warp's 32 loads
// stay side by side.
template <typename T> __device__ void grid_stride(const T *a, const T *b, T *c, size_t len) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    while (i < len) {
        c[i] = a[i] + b[i];
        i += (size_t)gridDim.x * blockDim.x;
    }
}

// The Rust host finds a kernel by its name, which a template does not have. So each algorithm
// gets one kernel for ints and one for floats.
#define KERNEL(T, name, algorithm)                                                                 \
    extern "C" __global__ void name(const T *__restrict__ a, size_t a_len,                         \
                                    const T *__restrict__ b, size_t b_len, T *c, size_t c_len) {   \
        algorithm(a, b, c, c_len);                                                                 \
    }
#define KERNELS(algorithm)                                                                         \
    KERNEL(int, add_i32_##algorithm, algorithm) KERNEL(float, add_f32_##algorithm, algorithm)

KERNELS(one_block)
KERNELS(block_per_element)
KERNELS(thread_per_element)
KERNELS(grid_stride)
KERNELS(tuned)

// Adds `a` and `b` on the device, and says whether the CPU agrees.
template <typename T>
static bool add(void (*kernel)(const T *, size_t, const T *, size_t, T *, size_t), unsigned blocks,
                unsigned threads, const T *a, const T *b, size_t n) {
    T *dev_a = NULL, *dev_b = NULL, *dev_c = NULL, *c = (T *)host_alloc(n, sizeof(T));
    size_t right = 0;
    double start = host_micros(), middle;

    CHECK(cudaMalloc(&dev_a, n * sizeof(T)));
    CHECK(cudaMalloc(&dev_b, n * sizeof(T)));
    CHECK(cudaMalloc(&dev_c, n * sizeof(T)));
    CHECK(cudaMemcpy(dev_a, a, n * sizeof(T), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(dev_b, b, n * sizeof(T), cudaMemcpyHostToDevice));

    kernel<<<blocks, threads>>>(dev_a, n, dev_b, n, dev_c, n);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(c, dev_c, n * sizeof(T), cudaMemcpyDeviceToHost));
    middle = host_micros();
    for (size_t i = 0; i < n; i++) right += c[i] == a[i] + b[i];
    printf("%zu elements: GPU with its copies %.0f us, CPU %.0f us\n", n, middle - start,
           host_micros() - middle);

cleanup:
    cudaFree(dev_c);
    cudaFree(dev_b);
    cudaFree(dev_a);
    free(c);
    return right == n;
}

int main(void) {
    enum { FLOATS = 2560, LARGE = SIZE(80 << 20, 1 << 19), THREADS = 256 };
    const int units[] = {1, 2, 3, 4, 5}, tens[] = {10, 20, 30, 40, 50};
    int *a = (int *)host_alloc(LARGE, sizeof(int)), *b = (int *)host_alloc(LARGE, sizeof(int));
    float rising[FLOATS], falling[FLOATS];

    bool ok = report("one-block", add(add_i32_one_block, 1, 5, units, tens, 5));

    for (int i = 0; i < 100; i++) a[i] = i, b[i] = i * i;
    ok &= report("one-block", add(add_i32_one_block, 1, 10, a, b, 10));
    ok &= report("block-per-element", add(add_i32_block_per_element, 100, 1, a, b, 100));

    for (int i = 0; i < FLOATS; i++) rising[i] = (float)i, falling[i] = (float)(FLOATS - i);
    ok &= report("thread-per-element", add(add_f32_thread_per_element, blocks_for(FLOATS, THREADS),
                                           THREADS, rising, falling, FLOATS));

    for (int i = 0; i < LARGE; i++) a[i] = i, b[i] = 2 * i;
    ok &= report("grid-stride", add(add_i32_grid_stride, 1024, THREADS, a, b, LARGE));
    ok &= report("tuned", add(add_i32_tuned, blocks_for(LARGE / 4, THREADS), THREADS, a, b, LARGE));

    free(b);
    free(a);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
