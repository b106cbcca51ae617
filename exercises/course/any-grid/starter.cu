// Finish: set every `y[i]` to `a * x[i] + y[i]`, however few threads the grid has.
//
// A million elements do not need a million threads. With fewer, each takes several elements, and
// between them they must take each exactly once.

extern "C" __global__ void any_grid(const float *x, size_t x_len, float *y, size_t y_len, float a) {
    // TODO: take more than one element. `gridDim.x` is the number of blocks.
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < x_len)
        y[i] = a * x[i] + y[i];
}
