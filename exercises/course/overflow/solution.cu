// With the row's largest score taken off, no term is above 1, and one of them is exactly 1.

extern "C" __global__ void overflow(const float *scores, size_t scores_len, float *shares,
                                    size_t shares_len, size_t width) {
    size_t start = (blockIdx.x * blockDim.x + threadIdx.x) * width;
    if (start >= scores_len)
        return;
    const float *row = scores + start;

    float max = row[0];
    for (size_t x = 1; x < width; x++)
        max = fmaxf(max, row[x]);
    float sum = 0;
    for (size_t x = 0; x < width; x++)
        sum += expf(row[x] - max);
    for (size_t x = 0; x < width; x++)
        shares[start + x] = expf(row[x] - max) / sum;
}
