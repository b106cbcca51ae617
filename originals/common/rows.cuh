// A warp's part of a tile, in registers. The part is cut into rows, and a lane has one element of each
// row, or four. So every load is coalesced, and all of a lane's are on their way at once.
#pragma once

#include <stdint.h>

#include "grid.cuh"
#include "quads.cuh"

// How many of the `wanted` items from `first` on exist, where there are `len` in all.
__device__ inline unsigned part_len(size_t len, size_t first, unsigned wanted) {
    return (unsigned)min(len - min(first, len), (size_t)wanted);
}

// Rows of 32, from `values[first]` on. Past the end there is `padding`.
template <int ROWS>
__device__ inline void load_rows(unsigned (&rows)[ROWS], const unsigned *values, size_t len,
                                 size_t first, unsigned padding) {
    unsigned lane = threadIdx.x % LANES, present = part_len(len, first, ROWS * LANES);
    const unsigned *mine = values + first + lane;
    if (present == ROWS * LANES) {
#pragma unroll
        for (int row = 0; row < ROWS; row++) rows[row] = mine[row * LANES];
        return;
    }
    int ahead = present - lane;
#pragma unroll
    for (int row = 0; row < ROWS; row++) rows[row] = row * LANES < ahead ? mine[row * LANES] : padding;
}

// As `load_rows`, for rows of 128.
template <typename T, int ROWS>
__device__ inline void load_quads(Quad<T> (&rows)[ROWS], const T *values, size_t len, size_t first,
                                  T padding) {
    unsigned lane = threadIdx.x % LANES, present = part_len(len, first, 4 * ROWS * LANES);
    const T *mine = values + first + 4 * lane;
    if (present == 4 * ROWS * LANES && (uintptr_t)values % sizeof(Quad<T>) == 0) {
#pragma unroll
        for (int row = 0; row < ROWS; row++) rows[row] = ((const Quad<T> *)mine)[row * LANES];
        return;
    }
    int ahead = present - 4 * lane;
#pragma unroll
    for (int i = 0; i < 4 * ROWS; i++) {
        int place = i / 4 * 4 * LANES + i % 4;
        rows[i / 4].parts[i % 4] = place < ahead ? mine[place] : padding;
    }
}

// Stores what `load_quads` would load.
template <typename T, int ROWS>
__device__ inline void store_quads(const Quad<T> (&rows)[ROWS], T *out, size_t len, size_t first) {
    unsigned lane = threadIdx.x % LANES, present = part_len(len, first, 4 * ROWS * LANES);
    T *mine = out + first + 4 * lane;
    if (present == 4 * ROWS * LANES && (uintptr_t)out % sizeof(Quad<T>) == 0) {
#pragma unroll
        for (int row = 0; row < ROWS; row++) ((Quad<T> *)(out + first))[row * LANES + lane] = rows[row];
        return;
    }
    int ahead = present - 4 * lane;
#pragma unroll
    for (int i = 0; i < 4 * ROWS; i++) {
        int place = i / 4 * 4 * LANES + i % 4;
        if (place < ahead) mine[place] = rows[i / 4].parts[i % 4];
    }
}
