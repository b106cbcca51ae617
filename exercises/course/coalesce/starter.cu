// Speed up: this squares each value correctly, but reads far more memory than it uses.
//
// Each thread takes a stretch of neighbouring elements, as one would on a CPU. But a GPU serves
// the 32 lanes of a warp together, in sectors of 32 bytes. What counts is whether the elements
// that the lanes want at the same moment are neighbours.

extern "C" __global__ void coalesce(const unsigned *values, size_t values_len, unsigned *squares,
                                    size_t squares_len) {
    size_t id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t threads = gridDim.x * blockDim.x;
    size_t stretch = (values_len + threads - 1) / threads;
    size_t start = id * stretch;

    for (size_t i = start; i < start + stretch && i < values_len; i++)
        squares[i] = values[i] * values[i];
}
