// A block reads its row once, and keeps it in registers until the sum is known. So the kernel moves
// no more bytes than a copy does, and works out one exp for each score.
#pragma once

#include <math.h>
#include <stdint.h>

#include "../common/summary.cuh"

// The scores that a thread holds. The largest block then has room for a row of 32,768.
enum { QUADS = 8, TUNED_SCORES = 4 * QUADS };

// A block of whole warps for each row, with a thread for every TUNED_SCORES of it. Both buffers
// start at addresses that divide by 16.
extern "C" __global__ void __launch_bounds__(MAX_BLOCK)
    softmax_tuned(const float *__restrict__ scores, size_t scores_len, unsigned width,
                  float *shares, size_t shares_len) {
    __shared__ Summary parts[LANES];
    unsigned me = threadIdx.x;
    scores += (size_t)blockIdx.x * width;
    shares += (size_t)blockIdx.x * width;

    // A quad starts at an address that divides by 16, which leaves up to three odd scores at each end.
    unsigned lead = min((unsigned)(-(uintptr_t)scores % 16 / 4), width), count = (width - lead) / 4;
    const float4 *score_quads = (const float4 *)(scores + lead);
    float4 *share_quads = (float4 *)(shares + lead);
    unsigned odd = me < lead ? me : me + 4 * count;
    // A warp's quads lie together, so the steps between a thread's loads are constants.
    unsigned first = me / LANES * QUADS * LANES + me % LANES;

    // Past the row's end a score is minus infinity, whose exp is 0.
    float4 held[QUADS];
    for (int k = 0; k < QUADS; k++) {
        held[k] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
        if (first + k * LANES < count) held[k] = (score_quads + first)[k * LANES];
    }
    float odd_score = odd < width ? scores[odd] : -INFINITY;

    float max = fmaxf(odd_score, -FLT_MAX);
    for (float4 quad : held) max = fmaxf(max, fmaxf(fmaxf(quad.x, quad.y), fmaxf(quad.z, quad.w)));
    float odd_weight = rough_exp(odd_score - max), sum = odd_weight;
    for (float4 &quad : held) {
        quad = {rough_exp(quad.x - max), rough_exp(quad.y - max), rough_exp(quad.z - max),
                rough_exp(quad.w - max)};
        sum += (quad.x + quad.y) + (quad.z + quad.w);
    }

    Summary whole = across_block<Summary, merge>({max, sum}, EMPTY, parts);
    // This thread took off its own maximum. One factor makes up for that, and divides by the sum.
    float scale = rough_exp(max - whole.max) * rough_reciprocal(whole.sum);

    for (int k = 0; k < QUADS; k++) {
        float4 quad = {held[k].x * scale, held[k].y * scale, held[k].z * scale, held[k].w * scale};
        if (first + k * LANES < count) (share_quads + first)[k * LANES] = quad;
    }
    if (odd < width) shares[odd] = odd_weight * scale;
}
