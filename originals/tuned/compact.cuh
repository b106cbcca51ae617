// One launch that reads each value once. A block packs its tile in shared memory, finds how many
// values the tiles before it keep (common/look-back.cuh), and writes its own in whole lines of memory.
#pragma once

#include "../common/look-back.cuh"
#include "../common/rows.cuh"

// A thread holds ROWS values. RESIDENT blocks are to fit a multiprocessor, so that some load while
// others wait.
enum { TUNED_THREADS = 256, ROWS = 32, RESIDENT = 4, TILE = TUNED_THREADS * ROWS };

// What a thread past the end takes part with.
enum : unsigned { NOT_KEPT = 0 };

__host__ __device__ inline bool is_kept(unsigned value) { return value % 2 == 1; }

// A block for each tile. `board` is zeros: one for the tickets, and one for each tile.
extern "C" __global__ void __launch_bounds__(TUNED_THREADS, RESIDENT)
    compact_tuned(const unsigned *__restrict__ values, size_t len, unsigned *kept, size_t kept_len,
                  unsigned *count, Note *board, size_t board_len) {
    __shared__ unsigned packed[TILE];
    unsigned tile = take_tile(&board[0]);
    size_t first = (size_t)tile * TILE + threadIdx.x / LANES * LANES * ROWS;
    unsigned rows[ROWS];
    load_rows(rows, values, len, first, NOT_KEPT);

    unsigned mine = 0;
#pragma unroll
    for (unsigned value : rows) mine += is_kept(value);
    Scanned<unsigned> warps = scan_warps<TUNED_THREADS>(warp_scan(mine).total);
    unsigned next = warps.before;
#pragma unroll
    for (unsigned value : rows) {
        unsigned votes = __ballot_sync(ALL_LANES, is_kept(value));
        unsigned place = next + votes_before(votes);
        if (is_kept(value)) packed[place] = value;
        next += __popc(votes);
    }

    unsigned before = sum_before(&board[1], tile, warps.total);
    // The threads are rotated, so that warps start where lines of 128 bytes do.
    for (unsigned i = (threadIdx.x - before % LANES) % TUNED_THREADS; i < warps.total; i += TUNED_THREADS)
        kept[before + i] = packed[i];
    if (tile + 1 == gridDim.x && threadIdx.x == 0) *count = before + warps.total;
}
