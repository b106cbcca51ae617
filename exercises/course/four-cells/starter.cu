// Speed up: this multiplies two `n` by `n` matrices correctly, but each thread reads the same
// column of `b` four times over.
//
// A thread works out `CELLS` cells of `product`, one below the other. Let it read each number of
// `b` once, and use it for all of them. That needs no shared memory, only a few registers. `n`
// need not be a multiple of `CELLS`.

#define CELLS 4

extern "C" __global__ void four_cells(const float *a, size_t a_len, const float *b, size_t b_len,
                                      float *product, size_t product_len, size_t n) {
    size_t column = blockIdx.x * blockDim.x + threadIdx.x;
    size_t top = blockIdx.y * CELLS;
    if (column >= n)
        return;

    for (size_t row = top; row < top + CELLS && row < n; row++) {
        float sum = 0;
        for (size_t k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        product[row * n + column] = sum;
    }
}
