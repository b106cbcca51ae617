// When the maximum rises, the sum so far is scaled down, as if it had known of the new one.

#include <float.h>

extern "C" __global__ void one_pass(const float *scores, size_t scores_len, float *maxima,
                                    size_t maxima_len, float *sums, size_t width, size_t height) {
    size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= width)
        return;

    float max = -FLT_MAX;
    float sum = 0;
    for (size_t y = 0; y < height; y++) {
        float score = scores[y * width + x];
        float new_max = fmaxf(max, score);
        sum = sum * expf(max - new_max) + expf(score - new_max);
        max = new_max;
    }
    maxima[x] = max;
    sums[x] = sum;
}
