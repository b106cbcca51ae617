// A step is so little work that launching it costs more than doing it. So a block loads a tile and
// takes several steps alone. Each step spoils one more ring of cells at the tile's edge, which lack
// their true neighbours. Tiles overlap by that much, and a block keeps only its core.
//
// A thread holds a short column of cells in registers. Shared memory passes them sideways. The
// launch decides how many such columns stand on each other, and so how high a tile is.
#pragma once

enum { STEPS_A_LAUNCH = 6, WIDE = 128, COLUMN = 12, CORE_WIDTH = WIDE - 2 * STEPS_A_LAUNCH };

__host__ __device__ inline int core_height(int columns) { return columns * COLUMN - 2 * STEPS_A_LAUNCH; }

// Blocks are WIDE threads across, with shared memory for a tile. The grid covers the plate with cores.
extern "C" __global__ void heat_tuned(const float *__restrict__ sources, size_t sources_len,
                                      const float *__restrict__ old, size_t old_len, float *next,
                                      size_t next_len, int width, int height) {
    extern __shared__ float tile[][WIDE];
    int high = blockDim.y * COLUMN, across = threadIdx.x, first = threadIdx.y * COLUMN;
    int x = blockIdx.x * CORE_WIDTH + across - STEPS_A_LAUNCH;
    int top = blockIdx.y * core_height(blockDim.y) + first - STEPS_A_LAUNCH;

    // Cells off the plate load its nearest cell. No cell on it ever uses them.
    float own_sources[COLUMN], cells[COLUMN];
    for (int k = 0; k < COLUMN; k++) {
        int index = max(min(top + k, height - 1), 0) * width + max(min(x, width - 1), 0);
        own_sources[k] = sources[index];
        cells[k] = old[index];
    }
    int left = x > 0 ? max(across - 1, 0) : across;
    int right = x + 1 < width ? min(across + 1, WIDE - 1) : across;

    for (int step = 0; step < STEPS_A_LAUNCH; step++) {
        for (int k = 0; k < COLUMN; k++) {
            if (own_sources[k] != 0.0f) cells[k] = own_sources[k];
            tile[first + k][across] = cells[k];
        }
        __syncthreads();

        float above = tile[max(first - 1, 0)][across];
        float under_column = tile[min(first + COLUMN, high - 1)][across];
        for (int k = 0; k < COLUMN; k++) {
            float cell = cells[k], below = k + 1 == COLUMN ? under_column : cells[k + 1];
            cells[k] = blend(cell, tile[first + k][left], tile[first + k][right],
                             top + k > 0 ? above : cell, top + k + 1 < height ? below : cell);
            above = cell;
        }
        __syncthreads();
    }

    if (across < STEPS_A_LAUNCH || across >= WIDE - STEPS_A_LAUNCH || x >= width) return;
    // A halo is half a column, so only the tile's first and last columns reach into one.
    static_assert(2 * STEPS_A_LAUNCH == COLUMN, "");
    for (int k = 0; k < COLUMN; k++) {
        bool in_core = k < STEPS_A_LAUNCH ? first > 0 : first + COLUMN < high;
        if (in_core && top + k < height) next[(top + k) * width + x] = cells[k];
    }
}
