// One thread reads neighbouring elements, but never at the same moment.

extern "C" __global__ void coalesce(const unsigned *values, size_t values_len, unsigned *squares,
                                    size_t squares_len) {
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        for (size_t i = 0; i < values_len; i++)
            squares[i] = values[i] * values[i];
    }
}
