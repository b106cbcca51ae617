// How a block learns the sum of all tiles before its own, without a second launch.
//
// Each tile has a note on a board in global memory, which starts out as zeros. A block first writes
// its own total there. Then it adds up the notes before its own, back to the nearest that holds a
// running total, and writes its own running total for those who come later.
//
// A note is one word, so its number and its meaning arrive together, and no fence is needed.
#pragma once

#include <string.h>

#include "scans.cuh"

typedef unsigned long long Note;

// A note's two highest bits say what it holds.
enum : unsigned { BLANK = 0, OWN_TOTAL = 1u << 30, RUNNING_TOTAL = 1u << 31 };

// The words from one note to the next. Hundreds of blocks read and write the latest notes, and would
// hold each other up if those lay in one sector.
enum { SPACING = 8 };

// The words of a board. The first counts the tickets.
inline size_t board_words(size_t tiles) { return (1 + tiles) * SPACING; }

// Atomic loads and stores, for which CUDA C has no functions like `atomicAdd`.
__device__ inline Note read_note(const Note *cell) {
    Note note;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(note) : "l"(cell));
    return note;
}

__device__ inline unsigned read_note(const unsigned *cell) {
    unsigned note;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(note) : "l"(cell));
    return note;
}

__device__ inline void write_note(Note *cell, Note note) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(cell), "l"(note));
}

__device__ inline void write_note(unsigned *cell, unsigned note) {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(cell), "r"(note));
}

// The same 32 bits, as another type.
template <typename To, typename From> __device__ inline To cast(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// Blocks need not start in order, so a block that took the tile of its index could wait for one that
// has no room to start. With tickets, every earlier tile belongs to a block that is running.
__device__ inline unsigned take_tile(Note *tickets) {
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) ticket = (unsigned)atomicAdd(tickets, 1);
    __syncthreads();
    return ticket;
}

// A warp reads 32 notes at a time, from the first `len`. Lane 0 has the nearest.
template <typename T> __device__ inline T look_back(const Note *notes, unsigned len) {
    unsigned lane = threadIdx.x % LANES;
    T sum = 0;
    while (true) {
        Note note = lane < len ? read_note(&notes[(len - 1 - lane) * SPACING]) : (Note)RUNNING_TOTAL << 32;
        unsigned number = (unsigned)note, meaning = note >> 32;
        unsigned running_totals = __ballot_sync(ALL_LANES, meaning == RUNNING_TOTAL);
        bool is_needed = votes_before(running_totals) == 0;
        if (__any_sync(ALL_LANES, is_needed && meaning == BLANK)) continue;

        sum += warp_scan(cast<T>(is_needed ? number : 0)).total;
        if (running_totals != 0) return sum;
        len -= LANES;
    }
}

// Gives the whole block the sum of the tiles before this one. It ends with a barrier.
template <typename T> __device__ inline T sum_before(Note *board, unsigned tile, T total) {
    __shared__ T answer;
    Note *notes = &board[SPACING], *own = &notes[tile * SPACING];
    if (threadIdx.x < LANES) {
        if (threadIdx.x == 0) write_note(own, (Note)OWN_TOTAL << 32 | cast<unsigned>(total));
        T before = look_back<T>(notes, tile);
        if (threadIdx.x == 0) {
            write_note(own, (Note)RUNNING_TOTAL << 32 | cast<unsigned>(before + total));
            answer = before;
        }
    }
    __syncthreads();
    return answer;
}

// For many sums at once, a thread for each. The board then has a row for each tile, and before those
// one that says where each sum starts. The sums are below 2^30, so a note fits in 32 bits.
template <size_t WIDTH> struct Column {
    unsigned *top;

    __device__ void post_start(unsigned start) { write_note(top, RUNNING_TOTAL | start); }

    // The sooner this is done, the less the later tiles wait.
    __device__ void post_total(unsigned tile, unsigned total) {
        write_note(&top[(tile + 1) * WIDTH], OWN_TOTAL | total);
    }

    // The start, plus the totals of the tiles before this one.
    __device__ unsigned sum_before(unsigned tile, unsigned total) {
        unsigned row = tile, sum = 0;
        while (true) {
            // Reading several rows at once is slower: most of them turn out not to be needed.
            unsigned note = read_note(&top[row * WIDTH]);
            sum += note % OWN_TOTAL;
            if (note >= RUNNING_TOTAL) {
                write_note(&top[(tile + 1) * WIDTH], RUNNING_TOTAL | (sum + total));
                return sum;
            }
            row -= note != BLANK;
        }
    }
};
