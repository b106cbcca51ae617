// Finish: one block should add up `values`, with one thread an element.
//
// Do it as a tree. In each round, half of the threads still at work add another's cell to their
// own, so 1,024 values take ten rounds. The block can have any size, such as 3 or 48.

#define MAX_BLOCK 1024

extern "C" __global__ void tree_sum(const unsigned *values, size_t values_len, unsigned *total) {
    __shared__ unsigned sums[MAX_BLOCK];
    unsigned me = threadIdx.x;

    sums[me] = values[me];
    __syncthreads();

    // TODO: gather the sum in `sums[0]`.

    if (me == 0)
        *total = sums[0];
}
