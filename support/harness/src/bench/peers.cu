// What `warpwise bench` measures the lessons against: NVIDIA's libraries, and kernels that only
// read or copy, as the limit. It is built as a shared library on the machine that has the GPU.
//
// Every peer takes two inputs of `n` elements and an output, queues its work on `stream`, and
// returns 0 or an error code.

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
#else
#define EXPORT extern "C"
#endif
#define PEER(name, In, Out) \
    EXPORT int name(const In *a, const In *b, Out *out, size_t n, cudaStream_t stream)

enum { THREADS = 256, LOADS = 4 };

static cublasHandle_t cublas_handle;
static void *scratch, *flushing;
static size_t scratch_bytes = 64 << 20, flushing_bytes;
static unsigned resident_blocks;

// Takes the bytes that fill whole chunks. The store never happens in practice, but the compiler
// cannot know that, so it keeps the loads.
__global__ void read_chunks(const uint4 *__restrict__ chunks, size_t n, unsigned *sink) {
    size_t threads = (size_t)gridDim.x * blockDim.x;
    unsigned mixed = 0;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += LOADS * threads) {
        uint4 loaded[LOADS] = {};
        for (int k = 0; k < LOADS; k++)
            if (i + k * threads < n) loaded[k] = chunks[i + k * threads];
        for (uint4 chunk : loaded) mixed ^= chunk.x ^ chunk.y ^ chunk.z ^ chunk.w;
    }
    if (mixed == 0x9e3779b9) *sink = mixed;
}

static int read_bytes(const void *bytes, size_t len, cudaStream_t stream) {
    size_t chunks = len / sizeof(uint4);
    unsigned blocks = (unsigned)min((size_t)resident_blocks, chunks / (LOADS * THREADS) + 1);
    read_chunks<<<blocks, THREADS, 0, stream>>>((const uint4 *)bytes, chunks, (unsigned *)scratch);
    return cudaGetLastError();
}

// Everything that a library needs before its first call, so that none of it is timed.
EXPORT int prepare(int device) {
    cudaDeviceProp properties;
    if (int error = cudaSetDevice(device)) return error;
    if (int error = cudaGetDeviceProperties(&properties, device)) return error;
    resident_blocks = properties.multiProcessorCount * (properties.maxThreadsPerMultiProcessor / THREADS);
    flushing_bytes = 4 * (size_t)properties.l2CacheSize;
    if (int error = cudaMalloc(&scratch, scratch_bytes)) return error;
    if (int error = cudaMalloc(&flushing, flushing_bytes)) return error;
    if (int error = cudaMemset(flushing, 1, flushing_bytes)) return error;
    if (int error = cublasCreate(&cublas_handle)) return error;
    // Otherwise cuBLAS would wait for its result, and copy it to the host.
    return cublasSetPointerMode(cublas_handle, CUBLAS_POINTER_MODE_DEVICE);
}

// By reading: writes would leave the cache with lines that the timed kernel must write back.
EXPORT int flush_cache(cudaStream_t stream) { return read_bytes(flushing, flushing_bytes, stream); }

PEER(read_u8, unsigned char, void) { return read_bytes(a, n, stream); }

PEER(read_f32, float, void) { return read_bytes(a, n * sizeof(float), stream); }

PEER(copy, int, int) {
    return cudaMemcpyAsync(out, a, n * sizeof(int), cudaMemcpyDeviceToDevice, stream);
}

// CUB is faster with 32-bit counts, so it gets them wherever they suffice.
PEER(cub_histogram, unsigned char, unsigned) {
    size_t room = scratch_bytes;
    if (n > INT_MAX)
        return cub::DeviceHistogram::HistogramEven(scratch, room, a, out, 257, 0, 256, (long long)n, stream);
    return cub::DeviceHistogram::HistogramEven(scratch, room, a, out, 257, 0, 256, (int)n, stream);
}

PEER(cub_sum, float, float) {
    size_t room = scratch_bytes;
    return cub::DeviceReduce::Sum(scratch, room, a, out, (int)n, stream);
}

PEER(cub_scan, unsigned, unsigned) {
    size_t room = scratch_bytes;
    return cub::DeviceScan::InclusiveSum(scratch, room, a, out, (int)n, stream);
}

struct IsOdd {
    __host__ __device__ bool operator()(unsigned value) const { return value % 2 == 1; }
};

// The count goes to the front of the scratch memory.
PEER(cub_keep_odd, unsigned, unsigned) {
    size_t front = 256, room = scratch_bytes - front;
    return cub::DeviceSelect::If((char *)scratch + front, room, a, out, (int *)scratch, (int)n, IsOdd(), stream);
}

// It needs room for a second copy of the keys. That is allocated in the warm-up, and then kept.
PEER(cub_sort, unsigned, unsigned) {
    static void *spare;
    static size_t spare_bytes;
    size_t room = 0;
    if (int error = cub::DeviceRadixSort::SortKeys(nullptr, room, a, out, (int)n, 0, 32, stream)) return error;
    if (room > spare_bytes) {
        if (int error = cudaFree(spare)) return error;
        spare = nullptr, spare_bytes = 0;
        if (int error = cudaMalloc(&spare, room)) return error;
        spare_bytes = room;
    }
    return cub::DeviceRadixSort::SortKeys(spare, room, a, out, (int)n, 0, 32, stream);
}

PEER(cublas_dot, float, float) {
    if (int error = cublasSetStream(cublas_handle, stream)) return error;
    return cublasSdot(cublas_handle, (int)n, a, 1, b, 1, out);
}

// cuBLAS keeps matrices column by column, so it sees ours transposed, and is asked for b × a. Without
// leave to use TF32, CUBLAS_COMPUTE_32F rounds neither the factors nor the sums to less.
//
// Unlike the other peers it takes three sides, and the default stream. The factors are floats or halves.
EXPORT int cublas_product(const void *a, const void *b, float *out, int width, int height, int depth,
                          int factor_bytes) {
    cudaDataType type = factor_bytes == 2 ? CUDA_R_16F : CUDA_R_32F;
    const float one = 1, zero = 0;
    if (int error = cublasSetStream(cublas_handle, 0)) return error;
    // With these two on the host, cuBLAS knows that it need not read `out`.
    if (int error = cublasSetPointerMode(cublas_handle, CUBLAS_POINTER_MODE_HOST)) return error;
    int error = cublasGemmEx(cublas_handle, CUBLAS_OP_N, CUBLAS_OP_N, width, height, depth, &one, b, type,
                             width, a, type, depth, &zero, out, CUDA_R_32F, width, CUBLAS_COMPUTE_32F,
                             CUBLAS_GEMM_DEFAULT);
    int restoring = cublasSetPointerMode(cublas_handle, CUBLAS_POINTER_MODE_DEVICE);
    return error ? error : restoring;
}

template <typename T> static int add(const T *a, const T *b, T *out, size_t n, cudaStream_t stream) {
    try {
        // Plain `par` would wait for the stream.
        thrust::transform(thrust::cuda::par_nosync.on(stream), a, a + n, b, out, thrust::plus<T>());
        return 0;
    } catch (const std::exception &) {
        return cudaErrorUnknown;
    }
}

PEER(thrust_add_i32, int, int) { return add(a, b, out, n, stream); }

PEER(thrust_add_f32, float, float) { return add(a, b, out, n, stream); }
