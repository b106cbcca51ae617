// Kernels that are wrong on purpose. The tests find the lines to blame by their `@` marks.
#include <assert.h>

#define KERNEL extern "C" __global__ void

KERNEL neighbour_without_barrier(int *out) {
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;                 // @write-own
    out[threadIdx.x] = cells[(threadIdx.x + 32) % 64]; // @read-neighbour
}

KERNEL refill_without_barrier(const int *in, int *out, int rounds) {
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < rounds; round++) {
        tile[threadIdx.x] = in[round * 64 + threadIdx.x]; // @refill
        __syncthreads();
        sum += tile[63 - threadIdx.x]; // @read-tile
    }
    out[threadIdx.x] = sum;
}

KERNEL warp_in_step(int *out) {
    __shared__ volatile int sums[64];
    sums[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x < 32)
        for (int half = 32; half > 0; half /= 2)
            sums[threadIdx.x] += sums[threadIdx.x + half]; // @in-step
    if (threadIdx.x == 0) *out = sums[0];
}

KERNEL barrier_across_blocks(int *partials, int *total) {
    if (threadIdx.x == 0) partials[blockIdx.x] = 1; // @write-partial
    __syncthreads();
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        int sum = 0;
        for (int block = 0; block < gridDim.x; block++) sum += partials[block]; // @read-partial
        *total = sum;
    }
}

KERNEL add_without_atomic(int *total) {
    *total += threadIdx.x; // @plain-add
}

KERNEL overwrite_input(const unsigned char *in, unsigned char *same, int *out) {
    if (blockIdx.x == 0) out[threadIdx.x] = in[threadIdx.x]; // @read-input
    if (blockIdx.x == 1 && threadIdx.x == 0) same[5] = 0;    // @write-input
}

KERNEL read_counts_early(int *out) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    atomicAdd(&count, 1);     // @count
    out[threadIdx.x] = count; // @read-count
}

KERNEL signal_without_fence(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        *data = 7; // @unfenced-write
        atomicExch(flag, 1);
    } else {
        while (atomicAdd(flag, 0) == 0) {}
        *out = *data; // @unfenced-read
    }
}

KERNEL signal_with_block_fence(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        *data = 7; // @block-fenced-write
        __threadfence_block();
        atomicExch(flag, 1);
    } else {
        while (atomicAdd(flag, 0) == 0) {}
        *out = *data; // @block-fenced-read
    }
}

KERNEL half_warp_barriers(int *out) {
    __shared__ int cells[32];
    cells[threadIdx.x] = 1; // @write-half
    __syncwarp(threadIdx.x < 16 ? 0x0000ffff : 0xffff0000);
    out[threadIdx.x] = cells[threadIdx.x ^ 16]; // @read-other-half
}

KERNEL different_barriers(int *out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads(); // @first-barrier
        out[threadIdx.x] += 2;
    }
    __syncthreads(); // @second-barrier
}

KERNEL warp_against_block_barrier() {
    if (threadIdx.x < 16)
        __syncwarp(); // @warp-barrier
    else
        __syncthreads(); // @block-barrier
}

KERNEL last_block_reads_garbage(const int *in, int n, int *out) {
    __shared__ int cells[8];
    int i = blockIdx.x * 8 + threadIdx.x;
    if (i < n) cells[threadIdx.x] = in[i];
    __syncthreads();
    if (threadIdx.x == 0) {
        int sum = 0;
        for (int cell = 0; cell < blockDim.x; cell++) sum += cells[cell]; // @read-garbage
        out[blockIdx.x] = sum; // @sum-garbage
    }
}

KERNEL count_into_bins(int *bins) {
    atomicAdd(&bins[threadIdx.x % 4], 1); // @count-into-bins
}

KERNEL guard_too_wide(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) out[i] = i; // @one-too-many
}

KERNEL tile_at_minus_one(int *out) {
    __shared__ int tile[32];
    tile[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tile[(int)threadIdx.x - 1]; // @minus-one
}

KERNEL fill_dynamic() {
    extern __shared__ float dynamic[];
    dynamic[threadIdx.x] = 1; // @fill-dynamic
}

KERNEL carve_after_bytes(int bytes) {
    extern __shared__ char pool[];
    float *floats = (float *)(pool + bytes);
    floats[threadIdx.x] = 1; // @carved
}

KERNEL overrun_local(int n, int *out) {
    int cells[8];
    for (int i = 0; i < n; i++) cells[i] = i; // @overrun-local
    *out = cells[threadIdx.x];
}

KERNEL use_after_free(int *out) {
    volatile int *cell = (int *)malloc(4);
    free((void *)cell);
    *out = *cell; // @after-free
}

KERNEL failed_assertion(int n) {
    assert(threadIdx.x < n); // @assert
}

KERNEL trap_in_thread_five() {
    if (blockIdx.x >= 3 && threadIdx.x == 5) __trap(); // @trap
}

KERNEL wait_for_nobody(volatile int *flag) {
    while (*flag == 0) {} // @wait
}

KERNEL wait_and_count(int *flag, int *out) {
    int tries = 0;
    while (atomicAdd(flag, 0) == 0) tries++; // @wait-and-count
    *out = tries;
}

__device__ __noinline__ int bottomless(volatile int *n) {
    return *n ? bottomless(n) * *n : 1; // @recurse
}

KERNEL endless_recursion(int *n) { *n = bottomless(n); }
