// The ones start where the zeros end, and go forwards from there, so that they keep their order.

extern "C" __global__ void split_bit(const unsigned *keys, size_t len, const unsigned *ones,
                                     size_t ones_len, unsigned *sorted, size_t sorted_len,
                                     unsigned bit) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < len) {
        size_t all_zeros = len - ones[len - 1];
        if ((keys[i] >> bit & 1) == 0)
            sorted[i - ones[i]] = keys[i];
        else
            sorted[all_zeros + ones[i] - 1] = keys[i];
    }
}
