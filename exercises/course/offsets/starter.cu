// Mend: this is the last of the three launches that scan a long array. It should make each of
// `totals` the running total of the whole array.
//
// The first launch scanned each block's stretch alone. In blocks of 2, from 3, 1, 4, 1, 5 it made
// the `totals` 3, 4, 4, 5, 5. The second scanned the blocks' sums 4, 5, 5, and so made the
// `block_totals` 4, 9, 14. This one should end with 3, 4, 8, 9, 14.

extern "C" __global__ void offsets(unsigned *totals, size_t totals_len,
                                   const unsigned *block_totals, size_t block_totals_len) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < totals_len)
        totals[i] += block_totals[blockIdx.x];
}
