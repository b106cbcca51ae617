// Mend: one block should reverse `values` in place, with one thread an element.
//
// The threads of a block can pass values through shared memory. But they do not run in step: one
// may finish before another has begun. Small blocks often get the right answer all the same,
// which is what makes this mistake so hard to find by testing.

#define MAX_BLOCK 1024

extern "C" __global__ void reverse(unsigned *values, size_t values_len) {
    __shared__ unsigned copy[MAX_BLOCK];
    unsigned me = threadIdx.x;
    unsigned opposite = values_len - 1 - me;

    copy[me] = values[me];
    values[me] = copy[opposite];
}
