// With the loop over `k` outside, one read of `b` serves four sums, which stay in registers.

#define CELLS 4

extern "C" __global__ void four_cells(const float *a, size_t a_len, const float *b, size_t b_len,
                                      float *product, size_t product_len, size_t n) {
    size_t column = blockIdx.x * blockDim.x + threadIdx.x;
    size_t top = blockIdx.y * CELLS;
    if (column >= n)
        return;

    float sums[CELLS] = {0};
    for (size_t k = 0; k < n; k++) {
        float of_b = b[k * n + column];
        for (unsigned cell = 0; cell < CELLS; cell++) {
            if (top + cell < n)
                sums[cell] += a[(top + cell) * n + k] * of_b;
        }
    }
    for (unsigned cell = 0; cell < CELLS; cell++) {
        if (top + cell < n)
            product[(top + cell) * n + column] = sums[cell];
    }
}
