// One thread works out all the totals. That is the fewest instructions, but in one long chain.

extern "C" __global__ void scan(const unsigned *values, size_t values_len, unsigned *totals,
                                size_t totals_len) {
    if (threadIdx.x == 0) {
        unsigned sum = 0;
        for (size_t i = 0; i < values_len; i++) {
            sum += values[i];
            totals[i] = sum;
        }
    }
}
