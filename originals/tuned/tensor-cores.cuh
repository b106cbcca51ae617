// `tiled` spends most of its instructions on carrying halves, and waits for each load.
//
// - `cp.async` copies 16 bytes from global to shared memory while the thread goes on. Shared memory
//   holds the tiles of several steps, so the copies start long before they are needed.
// - `ldmatrix` reads the fragments of 16 by 16 halves in one instruction.
// - A warp has 64 by 64 sums, and reads its next fragments while it multiplies the last.
#pragma once

#include "../common/fragments.cuh"
#include "../common/pipeline.cuh"

// A warp's part of the product, in squares of 16 by 16.
#define SQUARES_DOWN 4
#define SQUARES_ACROSS 4
// How a block's warps lie.
#define WARPS_DOWN 4
#define WARPS_ACROSS 2
// The terms that a step adds to each sum.
#define STEP 32
// The steps whose tiles are in shared memory, or on their way there.
#define STAGES 4
// The blocks that share a multiprocessor.
#define RESIDENT 1

#define THREADS (WARPS_DOWN * WARPS_ACROSS * LANES)
// A block's part of the product.
#define HEIGHT (WARPS_DOWN * SQUARES_DOWN * 16)
#define WIDTH (WARPS_ACROSS * SQUARES_ACROSS * 16)
// No GPU from sm_80 on gives a block less than 99 KiB.
#define SHARED_BYTES (STAGES * (HEIGHT + WIDTH) * STEP * 2)

struct Input {
    const __half *__restrict__ cells;
    unsigned width, height;
};

// The address in shared memory of ROWS rows of COLUMNS halves.
template <unsigned COLUMNS, unsigned ROWS> struct Tile {
    static const unsigned CHUNKS = COLUMNS / CHUNK; // Of a row.
    unsigned address;

    // The address of the chunk that starts at (x, y).
    //
    // The banks are 8 chunks wide, and `ldmatrix` reads 8 that are one below the other. So each row
    // keeps its chunks in an order of its own, a swizzle, which puts those 8 in different banks.
    __device__ unsigned chunk(unsigned x, unsigned y) const {
        unsigned swizzle = y % 8 * (CHUNKS < 8 ? CHUNKS : 8) / 8;
        return address + 16 * (y * CHUNKS + (x / CHUNK ^ swizzle));
    }

    // Leaves out the first rows, a multiple of 8. That costs nothing: an instruction can add a constant.
    __device__ Tile below(unsigned rows) const { return {address + 16 * CHUNKS * rows}; }

    // Copies this thread's chunks of the part of `from` whose corner is (left, top).
    template <bool ALIGNED> __device__ void fill(Input from, unsigned left, unsigned top) const {
        const unsigned rows_at_once = THREADS / CHUNKS;
        unsigned column = threadIdx.x % CHUNKS * CHUNK;
#pragma unroll
        for (unsigned round = 0; round < ROWS / rows_at_once; round++) {
            unsigned row = threadIdx.x / CHUNKS + round * rows_at_once;
            unsigned to = chunk(column, row), x = left + column, y = top + row, pairs[4];
            if (ALIGNED) {
                start_copy(to, from.cells + (y * from.width + x), x < from.width && y < from.height);
            } else {
                for (int i = 0; i < 4; i++)
                    pairs[i] = pair_across(from.cells, from.width, from.height, x + 2 * i, y);
                write_chunk(to, pairs);
            }
        }
    }
};

typedef Tile<STEP, HEIGHT> TileOfA;
typedef Tile<WIDTH, STEP> TileOfB;

// Steps take the places in shared memory in turn.
__device__ inline TileOfA tile_of_a(unsigned step) {
    return {shared_start() + step % STAGES * (SHARED_BYTES / STAGES)};
}

__device__ inline TileOfB tile_of_b(unsigned step) {
    return {tile_of_a(step).address + HEIGHT * STEP * 2};
}

// Within the block's part.
__device__ inline unsigned left_of_warp(void) { return threadIdx.x / LANES % WARPS_ACROSS * SQUARES_ACROSS * 16; }

__device__ inline unsigned top_of_warp(void) { return threadIdx.x / LANES / WARPS_ACROSS * SQUARES_DOWN * 16; }

// Starts this thread's copies for a step, as one batch. Steps past the last get zeros.
template <bool ALIGNED> __device__ inline void request(Input a, Input b, unsigned step) {
    tile_of_a(step).fill<ALIGNED>(a, step * STEP, blockIdx.y * HEIGHT);
    tile_of_b(step).fill<ALIGNED>(b, blockIdx.x * WIDTH, step * STEP);
    end_batch();
}

typedef float Sums[SQUARES_DOWN][2 * SQUARES_ACROSS][4];

// The fragments for 16 terms: of each square down `a`, and of each across `b`.
struct Factors {
    uint4 of_a[SQUARES_DOWN], of_b[SQUARES_ACROSS];
};

// This lane's fragments, for the terms of a step from `k` on.
__device__ inline Factors factors(unsigned step, unsigned k) {
    // The first 16 lanes name the left chunks of a square's rows, and the others the right.
    unsigned x = threadIdx.x % LANES / 16 * CHUNK, y = threadIdx.x % 16;
    Factors read;
    for (int i = 0; i < SQUARES_DOWN; i++)
        read.of_a[i] = read_squares<false>(tile_of_a(step).below(16 * i).chunk(k + x, top_of_warp() + y));
    for (int j = 0; j < SQUARES_ACROSS; j++)
        read.of_b[j] = read_squares<true>(tile_of_b(step).below(k).chunk(left_of_warp() + 16 * j + x, y));
    return read;
}

__device__ inline void add_products(Sums &sums, const Factors &factors) {
#pragma unroll
    for (int i = 0; i < SQUARES_DOWN; i++)
#pragma unroll
        for (int turn = 0; turn < 2 * SQUARES_ACROSS; turn++) {
            // To and fro, as in `matmul`. A square of `b` is for two instructions.
            int j = i % 2 == 0 ? turn : 2 * SQUARES_ACROSS - 1 - turn;
            uint2 of_b = ((const uint2 *)factors.of_b)[j];
            mma_16(sums[i][j], factors.of_a[i], of_b.x, of_b.y);
        }
}

// A lane has two neighbouring sums in each half of a square's row. It swaps with its neighbour for
// four in one half, which take one store.
__device__ inline void store_as_quads(float *product, unsigned width, unsigned height, unsigned left,
                                      unsigned top, const Sums &sums) {
    bool is_even = member() % 2 == 0;
    unsigned x = left + member() % 2 * 8 + member() / 2 * 4, y = top + group();
#pragma unroll
    for (int i = 0; i < 2 * SQUARES_DOWN; i++)
#pragma unroll
        for (int j = 0; j < SQUARES_ACROSS; j++) {
            const float *first = &sums[i / 2][2 * j][i % 2 * 2];
            const float *second = &sums[i / 2][2 * j + 1][i % 2 * 2];
            float other[2];
            for (int k = 0; k < 2; k++)
                other[k] = __shfl_xor_sync(ALL_LANES, is_even ? second[k] : first[k], 1);
            set_cells(product, width, height, x + 16 * j, y + 8 * i,
                      is_even ? make_float4(first[0], first[1], other[0], other[1])
                              : make_float4(other[0], other[1], second[0], second[1]));
        }
}

// A step's tiles are read after a wait for their copies and then a barrier. They are filled again
// only after the barrier that follows their last read.
template <bool ALIGNED> __device__ __forceinline__ void multiply(Sums &sums, Input a, Input b) {
#pragma unroll
    for (unsigned step = 0; step < STAGES; step++) request<ALIGNED>(a, b, step);
    wait_for_all_but<STAGES - 1>();
    __syncthreads();
    Factors now = factors(0, 0);
    for (unsigned step = 0; step * STEP < a.width; step++) {
#pragma unroll
        for (unsigned slice = 1; slice < STEP / 16; slice++) {
            Factors last = now;
            now = factors(step, 16 * slice);
            add_products(sums, last);
        }
        wait_for_all_but<STAGES - 2>();
        __syncthreads();
        Factors last = now;
        now = factors(step + 1, 0);
        request<ALIGNED>(a, b, step + STAGES);
        add_products(sums, last);
    }
    wait_for_all_but<0>();
}

// The launch gives each block SHARED_BYTES of shared memory.
extern "C" __global__ void __launch_bounds__(THREADS, RESIDENT)
    tensor_tuned(const __half *__restrict__ a, size_t a_len, const __half *__restrict__ b,
                 size_t b_len, unsigned depth, float *product, size_t product_len, unsigned width,
                 unsigned height) {
#if __CUDA_ARCH__ >= 800
    Sums sums = {};
    if (is_aligned(a, depth) && is_aligned(b, width))
        multiply<true>(sums, {a, depth, height}, {b, width, depth});
    else
        multiply<false>(sums, {a, depth, height}, {b, width, depth});
    store_as_quads(product, width, height, blockIdx.x * WIDTH + left_of_warp(),
                   blockIdx.y * HEIGHT + top_of_warp(), sums);
#else
    __trap();
#endif
}
