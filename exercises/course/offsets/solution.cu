// A block adds the total of all the blocks before it, which leaves out its own.

extern "C" __global__ void offsets(unsigned *totals, size_t totals_len,
                                   const unsigned *block_totals, size_t block_totals_len) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < totals_len)
        totals[i] += block_totals[blockIdx.x - 1];
}
