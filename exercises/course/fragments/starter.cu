// Finish: one warp should multiply `a`, which has 16 rows of `depth`, by `b`, which has `depth`
// rows of 8. `depth` is a multiple of 8.
//
// A tensor core takes 8 steps of `depth` in one instruction. For that, each lane brings a few
// cells of each matrix, and gets four of the sums. The table above `mma` says which. The cells of
// `a` are done for you.

#define WIDTH 8

// Two floats, rounded to 16 bits each, in one register.
__device__ unsigned pack(float first, float second) {
    unsigned short low, high;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(low) : "f"(first));
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(high) : "f"(second));
    return low | (unsigned)high << 16;
}

// Adds the product of 16 rows of 8 and 8 rows of 8 to 16 rows of 8 sums. All 32 lanes must call it.
//
//   a lane's      are in the rows            and in the columns
//   of_a, sums    group, then group + 8      2 * member and the next
//   of_b          2 * member and the next    group
__device__ void mma(float sums[4], const unsigned of_a[2], unsigned of_b) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(of_a[0]), "r"(of_a[1]), "r"(of_b));
}

extern "C" __global__ void fragments(const float *a, size_t a_len, const float *b, size_t b_len,
                                     float *product, size_t product_len, size_t depth) {
    // A warp is 8 groups of 4 lanes.
    unsigned group = threadIdx.x / 4;
    unsigned member = threadIdx.x % 4;

    float sums[4] = {0};
    for (size_t step = 0; step < depth / 8; step++) {
        size_t k = 8 * step + 2 * member;
        size_t upper = group * depth + k, lower = (group + 8) * depth + k;
        unsigned of_a[2] = {pack(a[upper], a[upper + 1]), pack(a[lower], a[lower + 1])};
        // TODO: pack this lane's two cells of `b`.
        unsigned of_b = pack(0, 0);
        mma(sums, of_a, of_b);
    }
    // TODO: write this lane's four sums to `product`, which has 16 rows of `WIDTH`.
}
