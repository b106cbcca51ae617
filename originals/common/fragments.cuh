// How a warp holds the matrices of a tensor core's instruction. A lane's share of one is called its
// fragment.
#pragma once

#include <cuda_fp16.h>

#include "grid.cuh"
#include "product.cuh"

// A warp is 8 groups of 4 lanes. These are the lane's group, and which member of it the lane is.
__device__ inline unsigned group(void) { return threadIdx.x % LANES / 4; }

__device__ inline unsigned member(void) { return threadIdx.x % 4; }

__device__ inline unsigned bits_or_zero(const __half *__restrict__ matrix, unsigned width,
                                        unsigned height, unsigned x, unsigned y) {
    // `__ldg` says that nothing writes the matrix. Without that, `tuned` runs out of registers.
    return (x < width) & (y < height) ? __ldg((const unsigned short *)matrix + (y * width + x)) : 0;
}

// The cell at (x, y) and the one to its right, in one register. Beyond the edges they are zeros.
__device__ inline unsigned pair_across(const __half *__restrict__ matrix, unsigned width,
                                       unsigned height, unsigned x, unsigned y) {
    return bits_or_zero(matrix, width, height, x, y) | bits_or_zero(matrix, width, height, x + 1, y) << 16;
}

// The cell at (x, y) and the one below it.
__device__ inline unsigned pair_down(const __half *__restrict__ matrix, unsigned width,
                                     unsigned height, unsigned x, unsigned y) {
    return bits_or_zero(matrix, width, height, x, y) | bits_or_zero(matrix, width, height, x, y + 1) << 16;
}

// Adds the product of 16 rows of 8 and 8 rows of 8 to 16 rows of 8 sums. All 32 lanes must call it.
//
//   a lane's      are in the rows            and in the columns
//   of_a, sums    group, then group + 8      2 * member and the next
//   of_b          2 * member and the next    group
__device__ inline void mma(float sums[4], const unsigned of_a[2], unsigned of_b) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(of_a[0]), "r"(of_a[1]), "r"(of_b));
}

// Writes this lane's four of the 16 rows of 8 sums whose corner is (left, top).
__device__ inline void store(float *product, unsigned width, unsigned height, unsigned left,
                             unsigned top, const float sums[4]) {
    unsigned x = left + 2 * member(), y = top + group();
    set_cells(product, width, height, x, y, make_float2(sums[0], sums[1]));
    set_cells(product, width, height, x, y + 8, make_float2(sums[2], sums[3]));
}

// `store` for a warp's sums of many instructions, which lie side by side.
template <int ROWS, int COLUMNS>
__device__ inline void store_all(float *product, unsigned width, unsigned height, unsigned left,
                                 unsigned top, const float (&sums)[ROWS][COLUMNS][4]) {
#pragma unroll
    for (int i = 0; i < ROWS; i++)
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
            store(product, width, height, left + 8 * j, top + 16 * i, sums[i][j]);
}
