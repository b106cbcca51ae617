// Mend: this should turn each row of `scores` into shares that add up to 1, with one thread a row.
// A score's share is `expf(score)` over the sum of all those in its row.
//
// It works for small scores. But a float cannot hold `expf(89)`, and `expf(-104)` rounds to 0.
// Adding the same number to every score of a row changes none of its shares.

extern "C" __global__ void overflow(const float *scores, size_t scores_len, float *shares,
                                    size_t shares_len, size_t width) {
    size_t start = (blockIdx.x * blockDim.x + threadIdx.x) * width;
    if (start >= scores_len)
        return;
    const float *row = scores + start;

    float sum = 0;
    for (size_t x = 0; x < width; x++)
        sum += expf(row[x]);
    for (size_t x = 0; x < width; x++)
        shares[start + x] = expf(row[x]) / sum;
}
