// One launch that reads each value once. Each warp packs its part of a tile in shared memory. The block
// finds how many values earlier tiles keep (common/look-back.cuh), and the warps write whole lines.
#pragma once

#include "../common/look-back.cuh"
#include "../common/rows.cuh"

// A thread holds ROWS values. RESIDENT blocks are to fit a multiprocessor, so that some load while
// others wait.
enum { TUNED_THREADS = 256, ROWS = 32, RESIDENT = 4, PART = LANES * ROWS, TILE = TUNED_THREADS * ROWS };

// What a thread past the end takes part with.
enum : unsigned { NOT_KEPT = 0 };

__host__ __device__ inline bool is_kept(unsigned value) { return value % 2 == 1; }

// A block for each tile. `board` is `board_words` zeros.
extern "C" __global__ void __launch_bounds__(TUNED_THREADS, RESIDENT)
    compact_tuned(const unsigned *__restrict__ values, size_t len, unsigned *kept, size_t kept_len,
                  unsigned *count, Note *board, size_t board_len) {
    __shared__ unsigned packed[TILE / PART][PART];
    unsigned warp = threadIdx.x / LANES, tile = take_tile(&board[0]);
    unsigned rows[ROWS];
    load_rows(rows, values, len, (size_t)tile * TILE + warp * PART, NOT_KEPT);

    unsigned packed_len = 0;
#pragma unroll
    for (unsigned value : rows) {
        unsigned votes = __ballot_sync(ALL_LANES, is_kept(value));
        unsigned place = packed_len + votes_before(votes);
        if (is_kept(value)) packed[warp][place] = value;
        packed_len += __popc(votes);
    }

    Scanned<unsigned> warps = scan_warps<TUNED_THREADS>(packed_len);
    unsigned before = sum_before(board, tile, warps.total) + warps.before;
    // Some lanes sit out the first round, so that the others start where lines of 128 bytes do.
    unsigned idle = before % LANES;
    for (unsigned round = 0; round < (idle + packed_len + LANES - 1) / LANES; round++) {
        unsigned i = round * LANES + threadIdx.x % LANES - idle;
        if (i < packed_len) kept[before + i] = packed[warp][i];
    }
    if (tile + 1 == gridDim.x && threadIdx.x + 1 == TUNED_THREADS) *count = before + packed_len;
}
