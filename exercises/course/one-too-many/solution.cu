// The last element is `len - 1`, so the guard is `<`.

extern "C" __global__ void one_too_many(unsigned *values, size_t len) {
    // The number that you worked out in `first-index`.
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < len)
        values[i] *= 2;
}
