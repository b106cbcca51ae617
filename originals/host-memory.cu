// How data gets to the device and back.
//
//   pageable        ordinary memory. The driver must first copy it to memory that cannot move.
//   pinned          locked in place, so the device can read it directly.
//   portable        pinned for every context, not only the current one.
//   write-combined  pinned and uncached: for the host to write, since it is slow to read.
//   mapped          no copies. The kernel reaches into host memory.
//   streams         pinned, in chunks, so that one is copied while another is worked on.

#include "common/check.cuh"
#include "common/grid.cuh"

// It only shows that the data arrived, and cannot tell device memory from mapped host memory.
extern "C" __global__ void triple(const unsigned *__restrict__ input, size_t len, unsigned *output,
                                  size_t output_len) {
    for (size_t i = global_id(); i < len; i += grid_threads()) output[i] = 3 * input[i];
}

enum { N = SIZE(1 << 22, 1 << 16), BYTES = N * sizeof(unsigned) };
enum { THREADS = 256, BLOCKS = 1024, STREAMS = 4 };

// Copies BYTES, and prints how fast. Events are marks that the device stamps as it reaches them.
static cudaError_t timed_copy(const char *what, void *to, const void *from, cudaMemcpyKind kind) {
    cudaEvent_t start = NULL, stop = NULL;
    cudaError_t result = cudaErrorUnknown;
    float milliseconds = 0;

    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    CHECK(cudaMemcpy(to, from, BYTES, kind));
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    printf("  %-16s %7.1f GB/s\n", what, BYTES / (milliseconds * 1e6));
    result = cudaSuccess;

cleanup:
    if (stop) cudaEventDestroy(stop);
    if (start) cudaEventDestroy(start);
    return result;
}

// Takes `data` through `input`, the device and the kernel to `output`, in all four directions.
static bool by_copies(const unsigned *data, unsigned *input, unsigned *output) {
    unsigned *first = NULL, *second = NULL;
    bool done = false;

    CHECK(cudaMalloc(&first, BYTES));
    CHECK(cudaMalloc(&second, BYTES));
    CHECK(timed_copy("host to host", input, data, cudaMemcpyHostToHost));
    CHECK(timed_copy("host to device", first, input, cudaMemcpyHostToDevice));
    CHECK(timed_copy("device to device", second, first, cudaMemcpyDeviceToDevice));
    triple<<<BLOCKS, THREADS>>>(second, N, first, N);
    CHECK(cudaGetLastError());
    CHECK(timed_copy("device to host", output, first, cudaMemcpyDeviceToHost));
    done = true;

cleanup:
    cudaFree(second);
    cudaFree(first);
    return done;
}

static bool by_mapping(const unsigned *data, unsigned *input, unsigned *output) {
    unsigned *dev_input = NULL, *dev_output = NULL;

    memcpy(input, data, BYTES);
    CHECK(cudaHostGetDevicePointer(&dev_input, input, 0));
    CHECK(cudaHostGetDevicePointer(&dev_output, output, 0));
    triple<<<BLOCKS, THREADS>>>(dev_input, N, dev_output, N);
    CHECK(cudaGetLastError());
    // No copy follows to wait for the kernel, so the host must.
    CHECK(cudaDeviceSynchronize());
    return true;

cleanup:
    return false;
}

static bool by_streams(const unsigned *data, unsigned *input, unsigned *output) {
    enum { CHUNK = N / STREAMS, CHUNK_BYTES = CHUNK * sizeof(unsigned) };
    unsigned *dev_input = NULL, *dev_output = NULL;
    cudaStream_t streams[STREAMS] = {};
    bool done = false;

    memcpy(input, data, BYTES);
    CHECK(cudaMalloc(&dev_input, BYTES));
    CHECK(cudaMalloc(&dev_output, BYTES));
    // Work in one stream keeps its order. Work in different streams may overlap.
    for (int i = 0, at = 0; i < STREAMS; i++, at += CHUNK) {
        CHECK(cudaStreamCreate(&streams[i]));
        CHECK(cudaMemcpyAsync(dev_input + at, input + at, CHUNK_BYTES, cudaMemcpyHostToDevice, streams[i]));
        triple<<<BLOCKS, THREADS, 0, streams[i]>>>(dev_input + at, CHUNK, dev_output + at, CHUNK);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(output + at, dev_output + at, CHUNK_BYTES, cudaMemcpyDeviceToHost, streams[i]));
    }
    CHECK(cudaDeviceSynchronize());
    done = true;

cleanup:
    for (int i = 0; i < STREAMS; i++)
        if (streams[i]) cudaStreamDestroy(streams[i]);
    cudaFree(dev_output);
    cudaFree(dev_input);
    return done;
}

typedef bool (*Route)(const unsigned *data, unsigned *input, unsigned *output);

static bool triples(Route route, const unsigned *data, unsigned *input, unsigned *output) {
    memset(output, 0, BYTES);
    bool right = route(data, input, output);
    for (int i = 0; i < N; i++) right &= output[i] == 3 * data[i];
    return right;
}

static bool triples_pinned(Route route, const unsigned *data, unsigned flags) {
    unsigned *input = NULL, *output = NULL;
    bool right = false;

    CHECK(cudaHostAlloc(&input, BYTES, flags));
    // The host reads the output, so that is never write-combined.
    CHECK(cudaHostAlloc(&output, BYTES, flags & ~cudaHostAllocWriteCombined));
    right = triples(route, data, input, output);

cleanup:
    cudaFreeHost(output);
    cudaFreeHost(input);
    return right;
}

int main(void) {
    static unsigned data[N], input[N], output[N];
    for (int i = 0; i < N; i++) data[i] = i + 1;

    bool ok = report("pageable", triples(by_copies, data, input, output));
    ok &= report("pinned", triples_pinned(by_copies, data, cudaHostAllocDefault));
    ok &= report("portable", triples_pinned(by_copies, data, cudaHostAllocPortable));
    ok &= report("write-combined", triples_pinned(by_copies, data, cudaHostAllocWriteCombined));
    ok &= report("mapped", triples_pinned(by_mapping, data, cudaHostAllocMapped));
    ok &= report("streams", triples_pinned(by_streams, data, cudaHostAllocDefault));
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
