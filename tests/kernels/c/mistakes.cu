// Wrong on purpose. The tests find the lines to blame by their `@` marks.
#include <assert.h>

extern "C" __global__ void neighbour_without_barrier(unsigned *out) {
    __shared__ unsigned cells[64];
    unsigned me = threadIdx.x;
    cells[me] = me;                  // @write-own
    out[me] = cells[(me + 32) % 64]; // @read-neighbour
}

extern "C" __global__ void refill_without_barrier(unsigned *out, unsigned rounds) {
    __shared__ unsigned tile[64];
    unsigned me = threadIdx.x, sum = 0;
    for (unsigned round = 0; round < rounds; round++) {
        tile[me] = round; // @refill
        __syncthreads();
        sum += tile[63 - me]; // @read-tile
    }
    out[me] = sum;
}

extern "C" __global__ void warp_in_step(unsigned *total) {
    __shared__ volatile unsigned sums[32];
    unsigned me = threadIdx.x;
    sums[me] = 1;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2)
        if (me < half) sums[me] += sums[me + half]; // @in-step
    if (me == 0) *total = sums[0];
}

extern "C" __global__ void barrier_across_blocks(unsigned *partials, unsigned *total) {
    partials[blockIdx.x] = 1; // @write-partial
    __syncthreads();
    if (blockIdx.x == 0) *total = partials[1] + 1; // @read-partial
}

extern "C" __global__ void add_without_atomic(unsigned *total) {
    *total += threadIdx.x; // @plain-add
}

extern "C" __global__ void different_barriers(unsigned *out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads(); // @first-barrier
        out[threadIdx.x] += 2;
    }
    __syncthreads(); // @second-barrier
}

extern "C" __global__ void last_block_reads_garbage(unsigned *sums, unsigned n) {
    __shared__ __align__(16) unsigned cells[8]; // Aligned, so that nvcc reads four at a time.
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    if (i < n) cells[threadIdx.x] = i;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int cell = 0; cell < 8; cell++) sum += cells[cell]; // @read-garbage
        sums[blockIdx.x] = sum; // @sum-garbage
    }
}

extern "C" __global__ void count_into_bins(unsigned *bins) {
    atomicAdd(&bins[threadIdx.x % 4], 1); // @count
}

extern "C" __global__ void guard_too_wide(unsigned *out, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) out[i] = 1; // @one-too-many
}

extern "C" __global__ void carve_floats(unsigned offset) {
    extern __shared__ char dynamic_shared[];
    float *floats = (float *)(dynamic_shared + offset);
    floats[threadIdx.x] = 1; // @carved
}

// C checks no index, so this does by hand what Rust does.
extern "C" __global__ void index_out_of_range(unsigned *out, size_t len) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    assert(i < len); // @index
    out[i] = 1;
}

extern "C" __global__ void wait_for_nobody(volatile unsigned *flag) {
    while (*flag == 0) {} // @wait
}

extern "C" __global__ void step_over_the_end(unsigned *position) {
    while (atomicAdd(position, 2) != 7) {} // @never-equal
}

extern "C" __global__ void scan_with_one_barrier(unsigned *sums) {
    __shared__ unsigned cells[64];
    unsigned me = threadIdx.x;
    cells[me] = sums[me];
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        __syncthreads();
        if (me >= distance) cells[me] += cells[me - distance];
    }
    sums[me] = cells[me];
}
