// `registers`, with as few instructions as can be that are not multiplications, and no waiting.
//
// - Every read is of a quad: four floats in one instruction. So the tile of `a` is turned on its
//   side, which puts the numbers for four rows next to each other.
// - Every read starts long before its numbers are needed: those from global memory a step ahead,
//   and those from shared memory a term ahead.
// - There are two sets of tiles. The block fills one while it reads the other, so a step takes one
//   barrier.
#pragma once

#include "../common/grid.cuh"
#include "../common/product.cuh"

// A thread's part of the product. Both divide by 4.
#define ROWS 16
#define COLUMNS 8
// How a block's warps lie.
#define WARPS_DOWN 2
#define WARPS_ACROSS 4
// The terms that a step adds to each sum.
#define TUNED_STEP 8

#define LANES_DOWN 4
#define LANES_ACROSS 8
#define TUNED_THREADS (WARPS_DOWN * WARPS_ACROSS * LANES)
// A block's part of the product.
#define HEIGHT (WARPS_DOWN * LANES_DOWN * ROWS)
#define WIDTH (WARPS_ACROSS * LANES_ACROSS * COLUMNS)

// Adds `of_a[i] * of_b[j]` to each `sums[i][j]`.
template <int DOWN, int ACROSS>
__device__ inline void add_products(float (&sums)[DOWN][ACROSS], const float *of_a, const float *of_b) {
#pragma unroll
    for (int i = 0; i < DOWN; i++)
#pragma unroll
        for (int turn = 0; turn < ACROSS; turn++) {
            // To and fro, so that each multiplication shares a number with the one before.
            int j = i % 2 == 0 ? turn : ACROSS - 1 - turn;
            sums[i][j] += of_a[i] * of_b[j];
        }
}

// Where in the block's tile this thread's `i`th four rows are, in quads.
//
// Lanes lie in squares of 2 by 2. Shared memory serves a read of quads in half the passes if all
// lanes share their address with their neighbour, or all with the lane two away.
__device__ inline unsigned quad_down(unsigned i) {
    unsigned warp = threadIdx.x / LANES, lane = threadIdx.x % LANES;
    return (warp / WARPS_ACROSS * (ROWS / 4) + i) * LANES_DOWN + lane / 16 * 2 + lane / 2 % 2;
}

// The same for its `j`th four columns.
__device__ inline unsigned quad_across(unsigned j) {
    unsigned warp = threadIdx.x / LANES, lane = threadIdx.x % LANES;
    return (warp % WARPS_ACROSS * (COLUMNS / 4) + j) * LANES_ACROSS + lane / 4 % 4 * 2 + lane % 2;
}

#define QUADS_OF_A (HEIGHT * TUNED_STEP / 4 / TUNED_THREADS)
#define QUADS_OF_B (TUNED_STEP * WIDTH / 4 / TUNED_THREADS)

// The quads that one thread carries from global to shared memory in a step.
struct Share {
    float4 a[QUADS_OF_A], b[QUADS_OF_B];
};

// Where this thread's `i`th quad starts, in a tile that is `width` floats wide.
__device__ inline uint2 place(unsigned i, unsigned width) {
    unsigned quads = width / 4;
    return make_uint2(threadIdx.x % quads * 4, threadIdx.x / quads + i * (TUNED_THREADS / quads));
}

template <bool WIDE, int COUNT>
__device__ inline void read_quads(float4 (&quads)[COUNT], const float *__restrict__ from,
                                  unsigned width, unsigned height, unsigned left, unsigned top,
                                  unsigned tile_width) {
    for (int i = 0; i < COUNT; i++) {
        unsigned x = left + place(i, tile_width).x, y = top + place(i, tile_width).y;
        if (WIDE)
            quads[i] = *(const float4 *)(from + (y * width + x));
        else
            quads[i] = make_float4(cell_or_zero(from, width, height, x, y),
                                   cell_or_zero(from, width, height, x + 1, y),
                                   cell_or_zero(from, width, height, x + 2, y),
                                   cell_or_zero(from, width, height, x + 3, y));
    }
}

// For the terms from `start` on.
__device__ inline Share fetch(const float *__restrict__ a, const float *__restrict__ b,
                              unsigned width, unsigned height, unsigned depth, unsigned start) {
    unsigned left = blockIdx.x * WIDTH, top = blockIdx.y * HEIGHT;
    bool is_inside = (top + HEIGHT <= height) & (left + WIDTH <= width) & (start + TUNED_STEP <= depth);
    Share share;
    if (is_inside & is_aligned(a, depth) & is_aligned(b, width)) {
        read_quads<true>(share.a, a, depth, height, start, top, TUNED_STEP);
        read_quads<true>(share.b, b, width, depth, left, start, WIDTH);
    } else {
        read_quads<false>(share.a, a, depth, height, start, top, TUNED_STEP);
        read_quads<false>(share.b, b, width, depth, left, start, WIDTH);
    }
    return share;
}

// One term's numbers, for each of a thread's rows and each of its columns.
struct Factors {
    float4 of_a[ROWS / 4], of_b[COLUMNS / 4];
};

// A row for each term of a step. The spare quad spreads a warp's writes to `a` over the banks.
struct Tiles {
    float4 a[TUNED_STEP][HEIGHT / 4 + 1], b[TUNED_STEP][WIDTH / 4];

    __device__ void fill(const Share &share) {
        for (int i = 0; i < QUADS_OF_A; i++) {
            unsigned k = place(i, TUNED_STEP).x, row = place(i, TUNED_STEP).y;
            for (int part = 0; part < 4; part++)
                ((float *)a[k + part])[row] = ((const float *)&share.a[i])[part];
        }
        for (int i = 0; i < QUADS_OF_B; i++) b[place(i, WIDTH).y][place(i, WIDTH).x / 4] = share.b[i];
    }

    __device__ Factors factors(unsigned k) const {
        Factors factors;
        for (int i = 0; i < ROWS / 4; i++) factors.of_a[i] = a[k][quad_down(i)];
        for (int j = 0; j < COLUMNS / 4; j++) factors.of_b[j] = b[k][quad_across(j)];
        return factors;
    }
};

extern "C" __global__ void __launch_bounds__(TUNED_THREADS, 1)
    matmul_tuned(const float *__restrict__ a, size_t a_len, const float *__restrict__ b, size_t b_len,
                 unsigned depth, float *product, size_t product_len, unsigned width, unsigned height) {
    __shared__ Tiles tiles[2];

    float sums[ROWS][COLUMNS] = {};
    Factors factors = {};
    Share share = fetch(a, b, width, height, depth, 0);
    for (unsigned step = 0; step * TUNED_STEP < depth; step++) {
        tiles[step % 2].fill(share);
        share = fetch(a, b, width, height, depth, (step + 1) * TUNED_STEP);
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < TUNED_STEP; k++) {
            Factors next = tiles[step % 2].factors(k);
            add_products(sums, (float *)factors.of_a, (float *)factors.of_b);
            factors = next;
        }
    }
    add_products(sums, (float *)factors.of_a, (float *)factors.of_b);

#pragma unroll
    for (unsigned i = 0; i < ROWS; i++)
#pragma unroll
        for (unsigned j = 0; j < COLUMNS / 4; j++) {
            unsigned x = blockIdx.x * WIDTH + 4 * quad_across(j);
            unsigned y = blockIdx.y * HEIGHT + 4 * quad_down(i / 4) + i % 4;
            const float *four = &sums[i][4 * j];
            set_cells(product, width, height, x, y, make_float4(four[0], four[1], four[2], four[3]));
        }
}
