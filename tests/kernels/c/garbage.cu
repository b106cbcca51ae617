// Kernels that load what nothing has written. Those with `@` marks go on to use it.
#include <stdio.h>

extern "C" __global__ void uncleared_counts(const unsigned *digits, unsigned *out) {
    unsigned counts[8];
    for (int i = 0; i < 4; i++) counts[digits[i] % 8]++; // @count
    *out = counts[digits[0] % 8];                        // @count-out
}

extern "C" __global__ void fresh_from_the_heap(unsigned *out) {
    volatile unsigned *cells = (unsigned *)malloc(8);
    cells[0] = 1;
    unsigned value = cells[threadIdx.x]; // @heap
    out[threadIdx.x] = value;            // @heap-out
    free((void *)cells);
}

extern "C" __global__ void one_of_four(float *out, unsigned n) {
    __shared__ __align__(16) float cells[4];
    if (threadIdx.x < n) cells[threadIdx.x] = 1;
    __syncthreads();
    float4 four = *(float4 *)cells;                       // @four
    out[threadIdx.x] = four.x + four.y + four.z + four.w; // @four-out
}

extern "C" __global__ void passed_on(unsigned *out, unsigned n) {
    __shared__ unsigned first[32], second[32];
    unsigned me = threadIdx.x;
    if (me < n) first[me] = me;
    __syncthreads();
    second[me] = first[31 - me] + 1; // @pass
    __syncthreads();
    if (me == 0) *out = second[n]; // @pass-out
}

extern "C" __global__ void garbage_index(unsigned *out, unsigned n) {
    __shared__ unsigned places[32];
    if (threadIdx.x < n) places[threadIdx.x] = 0;
    __syncthreads();
    unsigned place = places[31] % 4; // @place
    atomicAdd(&out[place], 1);       // @place-used
}

extern "C" __global__ void garbage_condition(unsigned *out, unsigned n) {
    __shared__ unsigned flags[32];
    if (threadIdx.x < n) flags[threadIdx.x] = 0;
    __syncthreads();
    unsigned flag = flags[31];        // @flag
    if (flag == 7) atomicAdd(out, 1); // @flag-used
}

extern "C" __global__ void return_before_loading(unsigned *out, unsigned n) {
    __shared__ unsigned tile[32];
    unsigned me = threadIdx.x;
    if (me >= n) return; // @return
    tile[me] = me;
    __syncthreads();
    out[me] = tile[31 - me]; // @tile
}

extern "C" __global__ void two_local_arrays(unsigned *out, unsigned at, unsigned other) {
    unsigned a[8], b[8];
    for (unsigned i = 0; i < 8; i++) a[i] = i, b[i] = i * other;
    a[at] = 77; // @past-a
    b[other] += 1;
    *out = a[other] + b[at % 8];
}

extern "C" __global__ void guarded_read(unsigned *out, unsigned n) {
    __shared__ unsigned cells[64];
    unsigned sum = 0;
    if (threadIdx.x < n) cells[threadIdx.x] = 1;
    __syncthreads();
#pragma unroll
    for (unsigned i = 0; i < 16; i++)
        if (i < n) sum += cells[i];
    if (threadIdx.x == 0) *out = sum;
}

// The rest have no twins.

extern "C" __global__ void sum_never_set(const float *values, float *out, unsigned n) {
    float sum;
#pragma unroll 1
    for (unsigned i = 0; i < n; i++) sum += values[i];
    *out = sum; // @never-set
}

extern "C" __global__ void printed_garbage(unsigned n) {
    __shared__ unsigned cells[2];
    cells[n] = 1;
    unsigned value = cells[1]; // @print
    printf("%u\n", value);     // @print-out
}

struct __align__(8) Padded {
    unsigned char small;
    unsigned large;
};

extern "C" __global__ void copy_with_padding(unsigned *out, Padded *copies) {
    __shared__ Padded all[2];
    all[threadIdx.x].small = 3;
    all[threadIdx.x].large = 4;
    __syncthreads();
    uint2 bits = ((uint2 *)all)[1 - threadIdx.x];
    ((uint2 *)copies)[threadIdx.x] = bits;
    if (threadIdx.x == 0) *out = (bits.x & 0xff) + bits.y;
}
