// Turning a matrix's rows into its columns. There is no arithmetic, so all the cost lies in how
// the 32 lanes of a warp reach memory. `warpwise profile transpose` counts it and draws it.
//
//   naive   a warp reads along a row but writes down a column, a 32-byte sector for each lane.
//   tiled   the turn happens in shared memory, so a warp writes along a row too. But a column of
//           the tile lies in one bank, which serves its lanes one at a time.
//   padded  a spare cell on each row of the tile spreads a column over all 32 banks.
//
// `output` has `height` rows of `width`. Each takes blocks of TILE by ROWS threads, and a block for
// every TILE by TILE square of `output`.

#include "common/check.cuh"

#define TILE 32 // As wide as a warp.
#define ROWS 8  // The rows of a square that its block moves at once.

extern "C" __global__ void transpose_naive(const unsigned *__restrict__ input, size_t input_len,
                                           unsigned *output, size_t output_len, unsigned width,
                                           unsigned height) {
    size_t left = (size_t)blockIdx.x * TILE, top = (size_t)blockIdx.y * TILE;
    for (unsigned step = 0; step < TILE; step += ROWS) {
        // The lanes go down a column of `output`, which is along a row of `input`.
        size_t x = left + threadIdx.y + step, y = top + threadIdx.x;
        if (x < width && y < height) output[y * width + x] = input[x * height + y];
    }
}

// Moves the block's square through `tile`. Every thread of the block must call it.
template <int ROW_LENGTH>
__device__ void turn_in(unsigned (*tile)[ROW_LENGTH], const unsigned *__restrict__ input,
                        unsigned *output, unsigned width, unsigned height) {
    size_t left = (size_t)blockIdx.x * TILE, top = (size_t)blockIdx.y * TILE;
    for (unsigned step = 0; step < TILE; step += ROWS) {
        unsigned lane = threadIdx.x, row = threadIdx.y + step;
        size_t x = left + row, y = top + lane;
        if (x < width && y < height) tile[row][lane] = input[x * height + y];
    }
    __syncthreads();
    for (unsigned step = 0; step < TILE; step += ROWS) {
        unsigned lane = threadIdx.x, row = threadIdx.y + step;
        // The lanes now go along a row of `output`, which is down a column of the tile.
        size_t x = left + lane, y = top + row;
        if (x < width && y < height) output[y * width + x] = tile[lane][row];
    }
}

extern "C" __global__ void transpose_tiled(const unsigned *__restrict__ input, size_t input_len,
                                           unsigned *output, size_t output_len, unsigned width,
                                           unsigned height) {
    __shared__ unsigned tile[TILE][TILE];
    turn_in(tile, input, output, width, height);
}

extern "C" __global__ void transpose_padded(const unsigned *__restrict__ input, size_t input_len,
                                            unsigned *output, size_t output_len, unsigned width,
                                            unsigned height) {
    __shared__ unsigned tile[TILE][TILE + 1];
    turn_in(tile, input, output, width, height);
}

typedef void Kernel(const unsigned *, size_t, unsigned *, size_t, unsigned, unsigned);

static bool transposes(Kernel *kernel, unsigned width, unsigned height) {
    size_t len = (size_t)width * height, bytes = len * sizeof(unsigned), right = 0;
    unsigned *values = (unsigned *)host_alloc(len, sizeof(unsigned));
    unsigned *dev_input = NULL, *dev_output = NULL;
    dim3 block(TILE, ROWS), grid(blocks_for(width, TILE), blocks_for(height, TILE));
    for (size_t i = 0; i < len; i++) values[i] = (unsigned)i;

    CHECK(cudaMalloc(&dev_input, bytes));
    CHECK(cudaMalloc(&dev_output, bytes));
    CHECK(cudaMemcpy(dev_input, values, bytes, cudaMemcpyHostToDevice));
    // Fresh memory may still hold the last variant's answer.
    CHECK(cudaMemset(dev_output, 0xff, bytes));

    kernel<<<grid, block>>>(dev_input, len, dev_output, len, width, height);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(values, dev_output, bytes, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < len; i++) right += values[i] == i % width * height + i / width;

cleanup:
    cudaFree(dev_output);
    cudaFree(dev_input);
    free(values);
    return right == len;
}

int main(void) {
    // Neither side is a multiple of TILE, so the squares at the edges are partly empty.
    size_t width = 1000, height = 700;
    bool ok = report("naive", transposes(transpose_naive, width, height));
    ok &= report("tiled", transposes(transpose_tiled, width, height));
    ok &= report("padded", transposes(transpose_padded, width, height));
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
