// A grid-stride loop: the whole grid steps through the elements together.

extern "C" __global__ void any_grid(const float *x, size_t x_len, float *y, size_t y_len, float a) {
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < x_len; i += threads)
        y[i] = a * x[i] + y[i];
}
