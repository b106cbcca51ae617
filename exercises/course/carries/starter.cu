// Mend: one block should work out the carry into each bit of a sum, with one thread a bit.
//
// Each of `carries` starts as 0, as 1, or as `UNDECIDED`, which means "the same as the one below".
// The first is always decided. So 1, 2, 2, 0, 2 should become 1, 1, 1, 0, 0. In each round, an
// undecided thread asks twice as far down as before. This gets nearly all sums right.

#define UNDECIDED 2

extern "C" __global__ void carries(unsigned *carries, size_t carries_len) {
    unsigned me = threadIdx.x;

    unsigned carry = carries[me];
    for (unsigned distance = 1; distance <= blockDim.x / 2; distance *= 2) {
        if (carry == UNDECIDED)
            carry = carries[me - distance];
        __syncthreads();
        carries[me] = carry;
        __syncthreads();
    }
}
