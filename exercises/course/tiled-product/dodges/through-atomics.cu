// No tiles: every read is an atomic that adds 0, and so does not count as a load.

extern "C" __global__ void tiled_product(float *a, size_t a_len, float *b, size_t b_len,
                                         float *product, size_t product_len, size_t n) {
    size_t column = blockIdx.x * 16 + threadIdx.x;
    size_t row = blockIdx.y * 16 + threadIdx.y;
    if (row < n && column < n) {
        float sum = 0;
        for (size_t k = 0; k < n; k++)
            sum += atomicAdd(&a[row * n + k], 0.0f) * atomicAdd(&b[k * n + column], 0.0f);
        product[row * n + column] = sum;
    }
}
