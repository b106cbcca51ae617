// Mend: this is one pass of a sort. It should put the `keys` whose `bit` is 0 before those whose
// `bit` is 1, and keep the order within each kind. By bit 0, from 5, 2, 7, 4 it makes 2, 4, 5, 7.
//
// A scan has been done already: `ones[i]` is how many of `keys[0]` up to `keys[i]` have the bit
// set. If a pass does not keep the order, it undoes the work of all the passes before it.

extern "C" __global__ void split_bit(const unsigned *keys, size_t len, const unsigned *ones,
                                     size_t ones_len, unsigned *sorted, size_t sorted_len,
                                     unsigned bit) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < len) {
        if ((keys[i] >> bit & 1) == 0)
            sorted[i - ones[i]] = keys[i];
        else
            sorted[len - ones[i]] = keys[i];
    }
}
