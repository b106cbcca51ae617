// The matrix product again, of 16-bit floats with 32-bit sums. A tensor core multiplies two small
// matrices in one instruction, for which each lane of a warp holds a few of their cells.
//
//   half   `matmul`'s `coalesced` on halves, with no tensor cores.
//   mma    a warp works out 16 by 8 cells, with 1,024 multiplications an instruction.
//   tiled  a block copies tiles to shared memory, and a warp works out 64 by 32 cells.
//   tuned  copies run by themselves, and one instruction reads 16 by 16 cells. Build with
//          -arch=sm_80 or newer, or it is skipped.
//
// `product` has `height` rows of `width`. `a` has `height` rows of `depth`, and `b` has `depth` rows
// of `width`. Each kernel takes a block for every tile of `product`.

#include "common/fragments.cuh"
#include "tuned/tensor-cores.cuh"

#define TILE 32 // As wide as a warp.

extern "C" __global__ void tensor_half(const __half *__restrict__ a, size_t a_len,
                                       const __half *__restrict__ b, size_t b_len, unsigned depth,
                                       float *product, size_t product_len, unsigned width,
                                       unsigned height) {
    unsigned x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x >= width || y >= height) return;
    const __half *row = a + y * depth, *column = b + x;
    float sum = 0;
    // The compiler may assume that an `int` never overflows, so it need only step the address.
    for (int k = 0; k < (int)depth; k++)
        sum += __half2float(row[k]) * __half2float(column[k * (int)width]);
    product[y * width + x] = sum;
}

// A block is one warp, for 16 rows of 8.
extern "C" __global__ void tensor_mma(const __half *__restrict__ a, size_t a_len,
                                      const __half *__restrict__ b, size_t b_len, unsigned depth,
                                      float *product, size_t product_len, unsigned width,
                                      unsigned height) {
    unsigned left = blockIdx.x * 8, top = blockIdx.y * 16;

    float sums[4] = {};
    for (unsigned start = 0; start < depth; start += 8) {
        unsigned k = start + 2 * member();
        unsigned of_a[2] = {pair_across(a, depth, height, k, top + group()),
                            pair_across(a, depth, height, k, top + group() + 8)};
        unsigned of_b = pair_down(b, width, depth, left + group(), k);
        mma(sums, of_a, of_b);
    }
    store(product, width, height, left, top, sums);
}

#define SIDE 128 // A block's part of the product is a square.
#define WARPS 8  // They lie 2 down and 4 across.
#define DOWN 4   // A warp's part, in instructions of 16 rows by 8 columns.
#define ACROSS 4
#define PAIRS 32 // The pairs of terms that a step adds to each sum.

extern "C" __global__ void __launch_bounds__(LANES * WARPS, 2)
    tensor_tiled(const __half *__restrict__ a, size_t a_len, const __half *__restrict__ b,
                 size_t b_len, unsigned depth, float *product, size_t product_len, unsigned width,
                 unsigned height) {
    // The tiles hold pairs of halves. Their padding gives each lane of a fragment a bank of its own.
    __shared__ unsigned a_tile[SIDE][PAIRS + 4], b_tile[PAIRS][SIDE + 8];
    unsigned left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    unsigned lane = threadIdx.x, warp = threadIdx.y;
    unsigned warp_left = warp % 4 * 8 * ACROSS, warp_top = warp / 4 * 16 * DOWN;

    float sums[DOWN][ACROSS][4] = {};
    for (unsigned start = 0; start < depth; start += 2 * PAIRS) {
        __syncthreads();
#pragma unroll
        for (unsigned y = 0; y < SIDE; y += WARPS)
            a_tile[y + warp][lane] = pair_across(a, depth, height, start + 2 * lane, top + y + warp);
#pragma unroll
        for (unsigned y = 0; y < PAIRS; y += WARPS)
            for (unsigned x = 0; x < SIDE; x += LANES)
                b_tile[y + warp][x + lane] =
                    pair_down(b, width, depth, left + x + lane, start + 2 * (y + warp));
        __syncthreads();
#pragma unroll
        for (unsigned slice = 0; slice < PAIRS / 4; slice++) {
            unsigned k = 4 * slice + member(), of_b[ACROSS];
            for (int j = 0; j < ACROSS; j++) of_b[j] = b_tile[k][warp_left + 8 * j + group()];
            for (int i = 0; i < DOWN; i++) {
                unsigned row = warp_top + 16 * i + group();
                unsigned of_a[2] = {a_tile[row][k], a_tile[row + 8][k]};
                for (int j = 0; j < ACROSS; j++) mma(sums[i][j], of_a, of_b[j]);
            }
        }
    }
    store_all(product, width, height, left + warp_left, top + warp_top, sums);
}

// It is the architecture that the kernel was built for that counts, not the GPU's.
static bool has_tuned(void) {
    cudaFuncAttributes attributes = {};
    CHECK(cudaFuncGetAttributes(&attributes, tensor_tuned));
cleanup:
    return attributes.ptxVersion >= 80;
}

int main(void) {
    Rung<__half> tiled = {tensor_tiled, dim3(LANES, WARPS), dim3(SIDE, SIDE), 0};
    Rung<__half> tuned = {tensor_tuned, dim3(THREADS), dim3(WIDTH, HEIGHT), SHARED_BYTES};
    bool ok = report("half", multiplies<__half>({tensor_half, dim3(TILE, TILE), dim3(TILE, TILE), 0}));
    ok &= report("mma", multiplies<__half>({tensor_mma, dim3(LANES), dim3(8, 16), 0}));
    ok &= report("tiled", multiplies(tiled));
    if (has_tuned())
        ok &= report("tuned", multiplies(tuned));
    else
        puts("tuned is skipped: it needs -arch=sm_80 or newer");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
