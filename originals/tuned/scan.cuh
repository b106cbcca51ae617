// One launch that reads each value once and writes each sum once, as a copy would. A block keeps its
// tile in registers while it finds the sum of the tiles before it (common/look-back.cuh).
#pragma once

#include "../common/check.cuh"
#include "../common/look-back.cuh"
#include "../common/rows.cuh"

// A thread holds SCAN_ROWS quads. SCAN_RESIDENT blocks are to fit a multiprocessor, so that some load
// while others wait.
enum { SCAN_THREADS = 128, SCAN_ROWS = 16, SCAN_RESIDENT = 5 };
enum { SCAN_TILE = SCAN_THREADS * SCAN_ROWS * 4 };

template <typename T> __device__ inline void add_to(Quad<T> &quad, T amount) {
    for (int i = 0; i < 4; i++) quad.parts[i] += amount;
}

// A block for each tile. `board` is `board_words` zeros. The lessons that need a scan have a kernel
// around this too.
template <typename T>
__device__ inline void scan_tile(const T *values, size_t len, T *sums, size_t sums_len, Note *board) {
    unsigned tile = take_tile(&board[0]);
    size_t first = (size_t)tile * SCAN_TILE + threadIdx.x / LANES * LANES * SCAN_ROWS * 4;
    Quad<T> rows[SCAN_ROWS];
    load_quads(rows, values, len, first, T(0));

    T carry = 0;
#pragma unroll
    for (int row = 0; row < SCAN_ROWS; row++) {
        Quad<T> &quad = rows[row];
        for (int i = 1; i < 4; i++) quad.parts[i] += quad.parts[i - 1];
        Scanned<T> lanes = warp_scan(quad.parts[3]);
        add_to(quad, carry + lanes.before);
        carry += lanes.total;
    }

    Scanned<T> warps = scan_warps<SCAN_THREADS>(carry);
    T before = sum_before(board, tile, warps.total) + warps.before;
#pragma unroll
    for (int row = 0; row < SCAN_ROWS; row++) add_to(rows[row], before);
    store_quads(rows, sums, sums_len, first);
}

// Clears the board, and launches a kernel around `scan_tile`.
template <typename Kernel, typename T>
cudaError_t launch_scan(Kernel kernel, const T *values, size_t len, T *sums, Note *board) {
    unsigned tiles = blocks_for(len, SCAN_TILE);
    size_t words = board_words(tiles);
    if (cudaError_t error = cudaMemset(board, 0, words * sizeof(Note))) return error;
    kernel<<<tiles, SCAN_THREADS>>>(values, len, sums, len, board, words);
    return cudaGetLastError();
}
