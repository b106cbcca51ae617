// To find a cell, multiply its row by the length of a row of that same matrix.

extern "C" __global__ void rectangles(const float *a, size_t a_len, const float *b, size_t b_len,
                                      float *product, size_t product_len, size_t width,
                                      size_t height, size_t depth) {
    size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = blockIdx.y * blockDim.y + threadIdx.y;

    if (x < width && y < height) {
        float sum = 0;
        for (size_t k = 0; k < depth; k++)
            sum += a[y * depth + k] * b[k * width + x];
        product[y * width + x] = sum;
    }
}
