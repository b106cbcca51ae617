// One thread adds up all the values, while the others have nothing to do.

extern "C" __global__ void tree_sum(const unsigned *values, size_t values_len, unsigned *total) {
    if (threadIdx.x == 0) {
        unsigned sum = 0;
        for (size_t i = 0; i < values_len; i++)
            sum += values[i];
        *total = sum;
    }
}
