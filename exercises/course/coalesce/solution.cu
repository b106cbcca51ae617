// Neighbouring lanes take neighbouring elements, so a warp uses all of each sector that it reads.

extern "C" __global__ void coalesce(const unsigned *values, size_t values_len, unsigned *squares,
                                    size_t squares_len) {
    size_t id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;

    for (size_t i = id; i < values_len; i += threads)
        squares[i] = values[i] * values[i];
}
