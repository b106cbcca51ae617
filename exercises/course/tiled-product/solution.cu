// The block slides one tile along the rows of `a` and one down the columns of `b`. Each element
// that it fetches serves `TILE` threads.

#define TILE 16

extern "C" __global__ void tiled_product(const float *a, size_t a_len, const float *b, size_t b_len,
                                         float *product, size_t product_len, size_t n) {
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    unsigned x = threadIdx.x;
    unsigned y = threadIdx.y;
    size_t column = blockIdx.x * TILE + x;
    size_t row = blockIdx.y * TILE + y;

    float sum = 0;
    for (size_t start = 0; start < n; start += TILE) {
        // Zeros beyond the edges add nothing, so the last tile needs no special loop.
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (unsigned k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        product[row * n + column] = sum;
}
