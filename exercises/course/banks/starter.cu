// Speed up: this transposes a matrix of `height` rows correctly, but queues for shared memory.
//
// Shared memory has 32 banks, and word `n` lies in bank `n % 32`. Lanes that want different words
// of one bank take turns. Blocks are `TILE` by `TILE` threads, so a warp is one row of a block.

#define TILE 32

extern "C" __global__ void banks(const unsigned *input, size_t input_len, unsigned *output,
                                 size_t output_len, size_t width, size_t height) {
    __shared__ unsigned tile[TILE][TILE];
    unsigned lane = threadIdx.x;
    unsigned row = threadIdx.y;
    size_t left = blockIdx.x * TILE;
    size_t top = blockIdx.y * TILE;

    size_t x = left + lane, y = top + row;
    if (x < width && y < height)
        tile[row][lane] = input[y * width + x];
    __syncthreads();

    // The lanes now go down a column of `input`, which is along a row of `output`.
    x = left + row;
    y = top + lane;
    if (x < width && y < height)
        output[x * height + y] = tile[lane][row];
}
