// Mend: this should multiply two matrices, with one thread a cell. It works if they are square.
//
// `a` has `height` rows of `depth`, and `b` has `depth` rows of `width`. So `product` has `height`
// rows of `width`. Each is stored row after row.

extern "C" __global__ void rectangles(const float *a, size_t a_len, const float *b, size_t b_len,
                                      float *product, size_t product_len, size_t width,
                                      size_t height, size_t depth) {
    size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = blockIdx.y * blockDim.y + threadIdx.y;

    if (x < width && y < height) {
        float sum = 0;
        for (size_t k = 0; k < depth; k++)
            sum += a[y * height + k] * b[k * depth + x];
        product[y * width + x] = sum;
    }
}
