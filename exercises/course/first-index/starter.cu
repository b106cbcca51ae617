// Finish: make each thread write its own number in the grid, so that `numbers` counts 0, 1, 2, …
//
// A kernel is the code of one thread, and a launch runs it on many: a grid of equal blocks, each
// of several threads. A thread knows only its place in its block, and its block's place in the
// grid. Here the grid has exactly one thread for each element.

extern "C" __global__ void first_index(unsigned *numbers, size_t numbers_len) {
    // TODO: this is right only in block 0. See `blockIdx.x` and `blockDim.x`.
    unsigned i = threadIdx.x;

    numbers[i] = i;
}
