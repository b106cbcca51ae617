// A pass in one launch, which reads each key once and writes it once: the OneSweep algorithm.
//
// A block sorts its tile by the digit in shared memory, so that keys which go to neighbouring places
// are written by neighbouring lanes. It has a thread for each digit, which looks back for the number
// of keys with that digit in the tiles before (common/look-back.cuh).
#pragma once

#include "../common/look-back.cuh"
#include "../common/rows.cuh"

// The values of a byte, and the bytes of a key.
enum { DIGITS = 256, PASSES = 4 };
// What a thread past the end takes part with. It sorts last, so its place is past the end too.
enum : unsigned { PADDING = 0xffffffffu };

// A thread holds ROWS keys. RESIDENT blocks are to fit a multiprocessor, so that some load while
// others work.
enum { WARPS = DIGITS / LANES, ROWS = 36, RESIDENT = 3, TILE = DIGITS * ROWS };
// The board has a column for each digit of each pass.
enum { COLUMNS = PASSES * DIGITS };
// The quads that a thread of the census loads at a time.
enum { CENSUS_ROWS = 4, WARP_KEYS = LANES * CENSUS_ROWS * 4 };

__device__ inline unsigned byte_of(unsigned key, unsigned place) {
    return __byte_perm(key, 0, 0x4440 + place);
}

// How many keys have each digit does not depend on their order, so one reading of the keys serves all
// four passes. This adds the counts to the board's first row. Any grid.
//
// As in the tuned histogram, a digit has a counter in each bank. Bank `b` counts byte `b % 4`, and the
// lanes of a warp take a key's bytes in different orders, so that no two are ever in one bank.
extern "C" __global__ void sort_census(const unsigned *__restrict__ keys, size_t len, unsigned *board,
                                       size_t board_len) {
    __shared__ unsigned counts[DIGITS * LANES];
    for (unsigned row = 0; row < LANES; row++) counts[row * DIGITS + threadIdx.x] = 0;
    __syncthreads();

    for (size_t part = global_id() / LANES; part * WARP_KEYS < len; part += grid_threads() / LANES) {
        // The padding is counted too. But it has the last digit, so it moves no digit's start.
        Quad<unsigned> rows[CENSUS_ROWS];
        load_quads<unsigned>(rows, keys, len, part * WARP_KEYS, PADDING);
#pragma unroll
        for (unsigned i = 0; i < 4 * CENSUS_ROWS; i++) {
            for (unsigned turn = 0; turn < PASSES; turn++) {
                unsigned bank = threadIdx.x % LANES ^ turn;
                atomicAdd(&counts[byte_of(rows[i / 4].parts[i % 4], bank % 4) * LANES + bank], 1);
            }
        }
    }
    __syncthreads();

    for (unsigned i = threadIdx.x; i < COLUMNS; i += DIGITS) {
        unsigned digit = i / PASSES, pass = i % PASSES, count = 0;
        for (unsigned step = 0; step < LANES / PASSES; step++)
            count += counts[digit * LANES + (i + PASSES * step) % LANES];
        atomicAdd(&board[pass * DIGITS + digit], count);
    }
}

// A block for each pass turns those counts into starts, and clears that pass's tickets.
extern "C" __global__ void sort_starts(unsigned *board, size_t board_len, Note *tickets,
                                       size_t tickets_len) {
    Column<COLUMNS> column = {&board[global_id()]};
    column.post_start(block_scan<DIGITS>(board[global_id()]).before);
    if (threadIdx.x == 0) tickets[blockIdx.x] = 0;
}

// The lanes whose `bit` is 0 if this lane's is, or else those whose is not. Written with
// `__ballot_sync`, it takes twice the instructions: the compiler does not see that one test serves the
// vote and the choice.
__device__ inline unsigned lanes_that_agree(unsigned bit) {
    unsigned lanes;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                 "vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                 : "=r"(lanes)
                 : "r"(bit));
    return lanes;
}

// `next` has the next free place for each digit, and is this warp's alone. So the lanes with one digit
// need no `atomicAdd`: they all read it, and the first of them moves it on.
__device__ inline unsigned take_place(unsigned *next, unsigned digit) {
    unsigned alike = ALL_LANES;
#pragma unroll
    for (unsigned bit = 0; bit < 8; bit++) alike &= lanes_that_agree(digit & (1u << bit));
    unsigned first = next[digit], before = votes_before(alike);
    __syncwarp();
    if (before == 0) next[digit] = first + __popc(alike);
    __syncwarp();
    return first + before;
}

// A block for each tile. `board` has a row for each tile and one more, and was zeros before the census.
extern "C" __global__ void __launch_bounds__(DIGITS, RESIDENT)
    sort_tuned(const unsigned *__restrict__ from, size_t len, unsigned *to, size_t to_len,
               unsigned pass, unsigned *board, size_t board_len, Note *tickets) {
    __shared__ unsigned sorted[TILE], counters[WARPS][DIGITS], same_pass, shifts[DIGITS];
    unsigned me = threadIdx.x, warp = me / LANES;
    Column<COLUMNS> column = {&board[pass * DIGITS + me]};
    for (unsigned i = 0; i < WARPS; i++) counters[i][me] = 0;
    unsigned tile = take_tile(&tickets[pass]);
    unsigned keys[ROWS];
    load_rows(keys, from, len, (size_t)tile * TILE + warp * LANES * ROWS, PADDING);

    // Each warp counts its digits.
#pragma unroll
    for (unsigned key : keys) atomicAdd(&counters[warp][byte_of(key, pass)], 1);
    __syncthreads();

    // Each thread turns the counts of its digit into each warp's first place in the tile.
    unsigned counts[WARPS], total = 0;
    for (unsigned i = 0; i < WARPS; i++) total += counts[i] = counters[i][me];
    column.post_total(tile, total);
    unsigned start = block_scan<DIGITS>(total).before, place = start;
    for (unsigned i = 0; i < WARPS; i++) {
        counters[i][me] = place;
        place += counts[i];
    }
    // Going through memory hides from the compiler that the digits below are those from above. Or else
    // it would keep them all, and run out of registers.
    if (me == 0) same_pass = pass;
    __syncthreads();
    pass = same_pass;

    // Each warp moves its keys to those places, in order.
#pragma unroll
    for (unsigned key : keys) sorted[take_place(counters[warp], byte_of(key, pass))] = key;

    // All keys with one digit are equally far from their places in `to`.
    shifts[me] = column.sum_before(tile, total) - start;
    __syncthreads();
    int ahead = part_len(len, (size_t)tile * TILE, TILE) - me;
#pragma unroll
    for (unsigned row = 0; row < ROWS; row++) {
        unsigned i = row * DIGITS + me, key = sorted[i];
        unsigned place = i + shifts[byte_of(key, pass)];
        if ((int)row * DIGITS < ahead) to[place] = key;
    }
}
