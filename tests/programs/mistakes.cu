// The host's mistakes, one to a function; the argument names it. A comment `// KIND N` marks the line
// that the Nth of the host's labels must name, in a finding or a note of that kind.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 256, BYTES = N * sizeof(int) };
int host[N], *data;
cudaStream_t first, second;

__global__ void set(int *values) { values[threadIdx.x] = threadIdx.x; }
__global__ void twice(int *values) { values[threadIdx.x] *= 2; }
__global__ void every_other(int *values, int from) { values[2 * threadIdx.x + from] = 1; }
__global__ void count(int *total) { atomicAdd(total, 1); }
__global__ void greet() { printf("hello\n"); }

void copy_in_elements() {
    cudaMemcpy(data, host, N, cudaMemcpyHostToDevice); // uninitialized-read 2
    twice<<<1, N>>>(data);                             // uninitialized-read 1
}

void copy_back_in_elements() {
    set<<<1, N>>>(data);
    cudaMemcpy(host, data, N, cudaMemcpyDeviceToHost); // short-copy 1
}

void too_few_threads() {
    int *fresh;
    cudaMalloc(&fresh, BYTES);
    set<<<1, N - 1>>>(fresh);
    cudaMemcpy(host, fresh, BYTES, cudaMemcpyDeviceToHost); // never-written 1
    cudaFree(fresh);
}

void copy_too_long() {
    int *small;
    cudaMalloc(&small, N);                                  // out-of-bounds 2
    cudaMemcpy(small, host, BYTES, cudaMemcpyHostToDevice); // out-of-bounds 1
    cudaFree(small);
}

void direction_swapped() {
    cudaMemcpy(data, host, BYTES, cudaMemcpyDeviceToHost); // wrong-pointer 1
}

void pointers_swapped() {
    cudaMemcpy(host, data, BYTES, cudaMemcpyHostToDevice); // wrong-pointer 1
}

void direction_swapped_with_pinned_memory() {
    int *pinned;
    cudaMallocHost(&pinned, BYTES);
    cudaMemcpy(data, pinned, BYTES, cudaMemcpyDeviceToHost); // wrong-pointer 1
    cudaFreeHost(pinned);
}

void block_too_large() {
    set<<<1, 2000>>>(data); // invalid-launch 1
}

void failure_unseen() {
    cudaSetDevice(7); // failed-call 1
}

void failure_seen_at_once() {
    if (cudaSetDevice(7) != cudaSuccess) puts("no such device"); // kept-error 1
}

void failure_seen_later() {
    cudaSetDevice(7);
    puts(cudaGetErrorString(cudaGetLastError()));
}

void host_pointer_in_kernel() {
    set<<<1, N>>>(host); // wrong-pointer 1
}

void device_pointer_on_host() {
    int *result;
    cudaMalloc(&result, BYTES); // wrong-pointer 2
    printf("%d\n", result[3]);  // wrong-pointer 1
}

void kernel_after_free() {
    int *gone;
    cudaMalloc(&gone, BYTES);
    cudaFree(gone);      // use-after-free 2
    set<<<1, N>>>(gone); // use-after-free 1
}

void copy_after_free() {
    int *gone;
    cudaMalloc(&gone, BYTES);
    cudaFree(gone);                                        // use-after-free 2
    cudaMemcpy(host, gone, BYTES, cudaMemcpyDeviceToHost); // use-after-free 1
}

void array_after_free() {
    cudaArray_t gone;
    cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>();
    cudaMallocArray(&gone, &ints, 4);
    cudaFreeArray(gone);                                                      // use-after-free 2
    cudaMemcpy2DToArray(gone, 0, 0, host, 16, 16, 1, cudaMemcpyHostToDevice); // use-after-free 1
}

void host_after_free() {
    int *gone;
    cudaMallocManaged(&gone, BYTES);
    cudaFree(gone); // use-after-free 2
    gone[1] = 1;    // use-after-free 1
}

void freed_twice() {
    int *gone;
    cudaMalloc(&gone, BYTES);
    cudaFree(gone); // use-after-free 2
    cudaFree(gone); // use-after-free 1
}

void freed_by_the_wrong_call() {
    cudaFree(host); // wrong-pointer 1
}

void managed_read_early() {
    int *managed;
    cudaMallocManaged(&managed, BYTES);
    set<<<1, N>>>(managed);     // race 2
    printf("%d\n", managed[5]); // race 1
    cudaFree(managed);
}

void managed_read_early_after_its_neighbour() {
    int *managed;
    cudaMallocManaged(&managed, 2 * BYTES);
    set<<<1, N>>>(managed); // race 2
    managed[N] = 1;
    printf("%d\n", managed[5]); // race 1
    cudaFree(managed);
}

void pinned_read_early() {
    int *pinned;
    cudaMallocHost(&pinned, BYTES);
    set<<<1, N>>>(data);
    cudaMemcpyAsync(pinned, data, BYTES, cudaMemcpyDeviceToHost); // race 2
    memcpy(host, pinned, BYTES + getpid() / 0x7FFFFFFF);          // race 1
    cudaFreeHost(pinned);
}

void pinned_written_early() {
    int *pinned;
    cudaMallocHost(&pinned, BYTES);
    cudaMemcpyAsync(data, pinned, BYTES, cudaMemcpyHostToDevice, first); // race 2
    host[0] = pinned[0];
    pinned[0] = 1; // race 1
    cudaFreeHost(pinned);
}

void wait_for_the_wrong_stream() {
    int *managed;
    cudaMallocManaged(&managed, BYTES);
    set<<<1, N, 0, first>>>(managed); // race 2
    cudaStreamSynchronize(second);
    printf("%d\n", managed[5]); // race 1
    cudaFree(managed);
}

void streams_with_no_event() {
    cudaMemset(data, 0, BYTES);
    set<<<1, N, 0, first>>>(data);    // race 2
    twice<<<1, N, 0, second>>>(data); // race 1
    cudaStreamSynchronize(second);
}

void event_recorded_too_early() {
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event, first);
    set<<<1, N, 0, first>>>(data); // race 2
    cudaStreamWaitEvent(second, event);
    cudaMemsetAsync(data, 0, BYTES, second); // race 1
}

void default_stream_beside_a_non_blocking_one() {
    cudaStream_t apart;
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    set<<<1, N, 0, apart>>>(data);                         // race 2
    cudaMemcpy(host, data, BYTES, cudaMemcpyDeviceToHost); // race 1
}

void streams_that_share_a_buffer_rightly() {
    every_other<<<1, N / 2, 0, first>>>(data, 0);
    every_other<<<1, N / 2, 0, second>>>(data, 1);
    twice<<<1, N>>>(data);
    count<<<1, N, 0, first>>>(data);
    count<<<1, N, 0, second>>>(data);
}

void never_freed() {
    int *forgotten;
    cudaMalloc(&forgotten, BYTES); // leak 1
}

void printing_never_waited_for() {
    greet<<<1, 1>>>(); // lost-output 1
    exit(0);
}

// Those below are of how a program ends. Each makes a mistake first, which must still be reported.

void ruined_heap() {
    set<<<1, 2000>>>(data);
    char *small = (char *)malloc(24);
    cudaMemset(data, 255, BYTES);
    cudaMemcpy(small, data, BYTES, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 1000; i++) host[i % N] += malloc(1000 + i) != NULL;
}

void null_pointer() {
    set<<<1, 2000>>>(data);
    *(volatile int *)NULL = 1;
}

void endless() {
    set<<<1, 2000>>>(data);
    signal(SIGINT, SIG_IGN);
    printf("%d\n", getpid());
    fflush(stdout);
    for (;;) pause();
}

#define CASE(name) {#name, name}
struct {
    const char *name;
    void (*run)();
} cases[] = {
    CASE(copy_in_elements), CASE(copy_back_in_elements), CASE(too_few_threads),
    CASE(copy_too_long), CASE(direction_swapped),
    CASE(pointers_swapped), CASE(direction_swapped_with_pinned_memory), CASE(block_too_large),
    CASE(failure_unseen), CASE(failure_seen_at_once), CASE(failure_seen_later), CASE(host_pointer_in_kernel),
    CASE(device_pointer_on_host), CASE(kernel_after_free), CASE(copy_after_free), CASE(host_after_free),
    CASE(freed_twice), CASE(freed_by_the_wrong_call), CASE(managed_read_early),
    CASE(managed_read_early_after_its_neighbour), CASE(pinned_read_early), CASE(pinned_written_early),
    CASE(wait_for_the_wrong_stream), CASE(streams_with_no_event), CASE(event_recorded_too_early),
    CASE(default_stream_beside_a_non_blocking_one), CASE(streams_that_share_a_buffer_rightly),
    CASE(never_freed), CASE(printing_never_waited_for), CASE(ruined_heap), CASE(null_pointer), CASE(endless),
    CASE(array_after_free),
};

int main(int argc, char **argv) {
    cudaMalloc(&data, BYTES);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    for (auto &one : cases)
        if (!strcmp(one.name, argv[1])) one.run();
    cudaFree(data);
}
