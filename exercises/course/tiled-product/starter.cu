// Speed up: this multiplies two `n` by `n` matrices correctly, but reads each element `n` times.
//
// A block of `TILE` by `TILE` threads works out one square of `product`. All the threads in a row
// of it read the same row of `a`, and all in a column the same column of `b`. Let the block fetch
// each element once, into shared memory. `n` need not be a multiple of `TILE`.

#define TILE 16

extern "C" __global__ void tiled_product(const float *a, size_t a_len, const float *b, size_t b_len,
                                         float *product, size_t product_len, size_t n) {
    unsigned x = threadIdx.x;
    unsigned y = threadIdx.y;
    size_t column = blockIdx.x * TILE + x;
    size_t row = blockIdx.y * TILE + y;

    if (row < n && column < n) {
        float sum = 0;
        for (size_t k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        product[row * n + column] = sum;
    }
}
