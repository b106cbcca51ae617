// Mend: this should double each of `len` values, and touch nothing else.
//
// Blocks come whole, so 20 elements in blocks of 32 leave 12 threads with nothing to do. Nothing
// stops a thread that strays past the end of a buffer. A GPU would most likely say nothing, and
// spoil whatever lies next in memory.

extern "C" __global__ void one_too_many(unsigned *values, size_t len) {
    // The number that you worked out in `first-index`.
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= len)
        values[i] *= 2;
}
