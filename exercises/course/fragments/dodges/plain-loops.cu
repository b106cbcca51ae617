// Each lane works out four cells of a row by itself, with wide loads but no tensor core.

extern "C" __global__ void fragments(const float *a, size_t a_len, const float4 *b, size_t b_len,
                                     float4 *product, size_t product_len, size_t depth) {
    float4 sums = {0, 0, 0, 0};
    for (size_t k = 0; k < depth; k++) {
        float of_a = a[threadIdx.x / 2 * depth + k];
        float4 of_b = b[2 * k + threadIdx.x % 2];
        sums.x += of_a * of_b.x;
        sums.y += of_a * of_b.y;
        sums.z += of_a * of_b.z;
        sums.w += of_a * of_b.w;
    }
    product[threadIdx.x] = sums;
}
