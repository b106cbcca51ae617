// Tensor cores, asynchronous copies and cooperative groups, as programs use them on sm_80.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#define KERNEL extern "C" __global__ void

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

// One tile of a product. Only `filled` rows of A are set, and `wanted` rows of the result are kept.
KERNEL tile_product(const float *a, const float *b, float *out, int filled, int wanted) {
    __shared__ __align__(32) half tiles[2][256];
    __shared__ __align__(32) float sums[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x) {
        if (i / 16 < filled) tiles[0][i] = a[i];
        tiles[1][i] = b[i];
    }
    __syncthreads();
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0.0f);
    wmma::load_matrix_sync(left, tiles[0], 16); // @load-left
    wmma::load_matrix_sync(right, tiles[1], 16);
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(sums, sum, 16, wmma::mem_row_major);
    __syncthreads();
    for (int i = threadIdx.x; i < 16 * wanted; i += blockDim.x) out[i] = sums[i]; // @keep
}

// Two tiles are on their way at once. `spared` is how many of them are not waited for.
template <int spared> __device__ void reverse_tiles(const int4 *in, int4 *out) {
    __shared__ int4 tiles[2][32];
    for (int tile = 0; tile < 2; tile++) {
        __pipeline_memcpy_async(&tiles[tile][threadIdx.x], &in[32 * tile + threadIdx.x], 16); // @copy
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    __syncthreads();
    out[threadIdx.x] = tiles[0][31 - threadIdx.x];
    __pipeline_wait_prior(spared);
    __syncthreads();
    out[32 + threadIdx.x] = tiles[1][31 - threadIdx.x]; // @second-tile
}

KERNEL copy_and_wait(const int4 *in, int4 *out) { reverse_tiles<0>(in, out); }
KERNEL copy_without_waiting(const int4 *in, int4 *out) { reverse_tiles<1>(in, out); }

KERNEL copy_without_barrier(const int *in, int *out) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = tile[63 - threadIdx.x];
}

// Rows of 16 bytes that lie `pitch` words apart.
KERNEL load_rows(unsigned *out, int pitch) {
    __shared__ __align__(16) unsigned rows[8 * 36];
    for (int i = threadIdx.x; i < 8 * 36; i += 32) rows[i] = i;
    __syncthreads();
    unsigned address = __cvta_generic_to_shared(&rows[threadIdx.x % 8 * pitch]), word;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(word) : "r"(address));
    out[threadIdx.x] = word;
}

// With an odd length, the last pair has garbage in the half that is dropped.
KERNEL square_pairs(float *out, int n) {
    __shared__ __align__(4) half cells[8];
    if (threadIdx.x < n) cells[threadIdx.x] = (float)threadIdx.x;
    __syncthreads();
    half2 pair = ((half2 *)cells)[threadIdx.x / 2];
    pair = __hfma2(pair, pair, pair);
    if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x % 2 ? pair.y : pair.x;
}

KERNEL reverse_the_grid(int *cells, int *out) {
    cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < 3; round++) {
        cells[grid.thread_rank()] = grid.thread_rank() + round;
        grid.sync();
        out[grid.thread_rank()] = cells[grid.size() - 1 - grid.thread_rank()];
        grid.sync();
    }
}

KERNEL sum_by_tiles(int *out) {
    auto tile = cg::tiled_partition<128>(cg::this_thread_block());
    int sum = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
    tile.sync();
    if (tile.thread_rank() == 0) out[tile.meta_group_rank()] = sum;
}
