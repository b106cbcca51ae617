// Speed up: this finds the two numbers that a softmax needs correctly, but reads each score twice.
//
// Each thread takes a column of `scores`, so that a warp's reads lie side by side. It leaves the
// column's largest score in `maxima`, and the sum of `expf(score - max)` in `sums`. Find both in
// one pass, although the largest score may come last.

#include <float.h>

extern "C" __global__ void one_pass(const float *scores, size_t scores_len, float *maxima,
                                    size_t maxima_len, float *sums, size_t width, size_t height) {
    size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= width)
        return;

    float max = -FLT_MAX;
    for (size_t y = 0; y < height; y++)
        max = fmaxf(max, scores[y * width + x]);
    float sum = 0;
    for (size_t y = 0; y < height; y++)
        sum += expf(scores[y * width + x] - max);
    maxima[x] = max;
    sums[x] = sum;
}
