// Finish: one block should set each `totals[i]` to the sum of `values[0]` up to `values[i]`, with
// one thread an element. From 3, 1, 4, 1 it makes 3, 4, 8, 9.
//
// Each total seems to need the one before it, yet 1,024 of them take only ten rounds. The block
// can have any size. A loop in which each thread adds up all before it will miss the goal.

#define MAX_BLOCK 1024

extern "C" __global__ void scan(const unsigned *values, size_t values_len, unsigned *totals,
                                size_t totals_len) {
    __shared__ unsigned sums[MAX_BLOCK];
    unsigned me = threadIdx.x;

    unsigned sum = values[me];
    // TODO: add the values before this one to `sum`, passing partial sums through `sums`.

    totals[me] = sum;
}
