// Each output is a weighted sum of the inputs around it. A signal is a picture one row high.
//
//   block-per-output   a thread for each weight. Most of the time goes on starting blocks.
//   checked            a thread loops over the weights, and checks both indices as Rust does.
//   thread-per-output  the same without checks. Neighbours load the same inputs again.
//   tiled              a block loads its inputs once, into shared memory. The filter is in
//                      constant memory.

#include "common/check.cuh"
#include "common/clock.cuh"

// Enough for a 5x5 filter.
#define MOST_WEIGHTS 25

__constant__ float FILTER[MOST_WEIGHTS];

// The filter's sides, which are odd. A struct is passed by value.
struct Sides {
    int width, height;
};

// The index of a pixel. Beyond a border, that of the nearest pixel inside.
__host__ __device__ inline int clamped(int x, int y, int width, int height) {
    return max(min(y, height - 1), 0) * width + max(min(x, width - 1), 0);
}

// The grid has the shape of the picture, and a block that of the filter.
extern "C" __global__ void convolve_block_per_output(const float *input, size_t input_len,
                                                     const float *filter, size_t filter_len,
                                                     float *output, size_t output_len) {
    __shared__ float products[MOST_WEIGHTS];
    int me = threadIdx.y * blockDim.x + threadIdx.x;
    int x = blockIdx.x + threadIdx.x - blockDim.x / 2, y = blockIdx.y + threadIdx.y - blockDim.y / 2;

    products[me] = filter[me] * input[clamped(x, y, gridDim.x, gridDim.y)];
    __syncthreads();

    if (me == 0) {
        float sum = 0.0f;
        for (size_t i = 0; i < filter_len; i++) sum += products[i];
        output[blockIdx.y * gridDim.x + blockIdx.x] = sum;
    }
}

// What Rust does for every index that it cannot prove to be in range.
__device__ inline size_t checked(size_t index, size_t len) {
    if (index >= len) __trap();
    return index;
}

// A 2-D grid that covers the picture.
extern "C" __global__ void convolve_checked(const float *input, size_t input_len,
                                            const float *filter, size_t filter_len, float *output,
                                            size_t output_len, int width, int height, Sides sides) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int left = x - sides.width / 2, top = y - sides.height / 2;
    float sum = 0.0f;
    for (int down = 0; down < sides.height; down++)
        for (int across = 0; across < sides.width; across++)
            sum += filter[checked(down * sides.width + across, filter_len)] *
                   input[checked(clamped(left + across, top + down, width, height), input_len)];
    output[y * width + x] = sum;
}

// As convolve_checked, and as C is usually written.
extern "C" __global__ void convolve_thread_per_output(const float *input, size_t input_len,
                                                      const float *filter, size_t filter_len,
                                                      float *output, size_t output_len, int width,
                                                      int height, Sides sides) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int left = x - sides.width / 2, top = y - sides.height / 2;
    float sum = 0.0f;
    for (int down = 0; down < sides.height; down++)
        for (int across = 0; across < sides.width; across++)
            sum += filter[down * sides.width + across] *
                   input[clamped(left + across, top + down, width, height)];
    output[y * width + x] = sum;
}

// A 2-D grid that covers the picture. The launch reserves a float for each cell of the tile: the
// block's own pixels, and a halo around them as far as the filter reaches.
extern "C" __global__ void convolve_tiled(const float *input, size_t input_len, float *output,
                                          size_t output_len, int width, int height, Sides sides) {
    extern __shared__ float tile[];
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned tile_width = blockDim.x + sides.width - 1;
    unsigned tile_height = blockDim.y + sides.height - 1;

    // The tile has more cells than the block has threads, so some threads load several.
    int left = blockIdx.x * blockDim.x - sides.width / 2;
    int top = blockIdx.y * blockDim.y - sides.height / 2;
    for (unsigned cell = threadIdx.y * blockDim.x + threadIdx.x; cell < tile_width * tile_height;
         cell += blockDim.x * blockDim.y)
        tile[cell] = input[clamped(left + cell % tile_width, top + cell / tile_width, width, height)];
    __syncthreads();

    // Only now may a thread outside the picture leave: it had cells to load.
    if (x >= width || y >= height) return;
    float sum = 0.0f;
    for (int down = 0; down < sides.height; down++)
        for (int across = 0; across < sides.width; across++)
            sum += FILTER[down * sides.width + across] *
                   tile[(threadIdx.y + down) * tile_width + threadIdx.x + across];
    output[y * width + x] = sum;
}

struct Shape {
    int width, height;
    Sides filter;
};

enum Variant { BLOCK_PER_OUTPUT, CHECKED, THREAD_PER_OUTPUT, TILED };

// Filters `input` into `output`. Gives false after an error.
static bool convolve(Variant variant, Shape shape, const float *input, const float *filter,
                     float *output) {
    size_t len = (size_t)shape.width * shape.height;
    size_t weights = (size_t)shape.filter.width * shape.filter.height;
    dim3 block = shape.height == 1 ? dim3(256) : dim3(16, 16);
    dim3 grid(blocks_for(shape.width, block.x), blocks_for(shape.height, block.y));
    size_t tile = (block.x + shape.filter.width - 1) * (block.y + shape.filter.height - 1);
    float *dev_input = NULL, *dev_filter = NULL, *dev_output = NULL, milliseconds = 0;
    cudaEvent_t start = NULL, stop = NULL;
    double host_start;
    bool done = false;

    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaMalloc(&dev_input, len * sizeof(float)));
    CHECK(cudaMalloc(&dev_filter, weights * sizeof(float)));
    CHECK(cudaMalloc(&dev_output, len * sizeof(float)));
    CHECK(cudaMemcpy(dev_input, input, len * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(dev_filter, filter, weights * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(FILTER, filter, weights * sizeof(float)));

    host_start = host_micros();
    CHECK(cudaEventRecord(start));
    switch (variant) {
    case BLOCK_PER_OUTPUT:
        convolve_block_per_output<<<dim3(shape.width, shape.height),
                                    dim3(shape.filter.width, shape.filter.height)>>>(
            dev_input, len, dev_filter, weights, dev_output, len);
        break;
    case CHECKED:
        convolve_checked<<<grid, block>>>(dev_input, len, dev_filter, weights, dev_output, len,
                                          shape.width, shape.height, shape.filter);
        break;
    case THREAD_PER_OUTPUT:
        convolve_thread_per_output<<<grid, block>>>(dev_input, len, dev_filter, weights, dev_output,
                                                    len, shape.width, shape.height, shape.filter);
        break;
    case TILED:
        convolve_tiled<<<grid, block, tile * sizeof(float)>>>(dev_input, len, dev_output, len,
                                                              shape.width, shape.height, shape.filter);
    }
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    printf("host clock %.0f us, events %.0f us\n", host_micros() - host_start, milliseconds * 1e3);

    CHECK(cudaMemcpy(output, dev_output, len * sizeof(float), cudaMemcpyDeviceToHost));
    done = true;

cleanup:
    cudaFree(dev_output);
    cudaFree(dev_filter);
    cudaFree(dev_input);
    if (stop) cudaEventDestroy(stop);
    if (start) cudaEventDestroy(start);
    return done;
}

static bool is_right(Shape shape, const float *input, const float *filter, const float *output) {
    int weights = shape.filter.width * shape.filter.height;
    for (int i = 0; i < shape.width * shape.height; i++) {
        int left = i % shape.width - shape.filter.width / 2;
        int top = i / shape.width - shape.filter.height / 2;
        double sum = 0.0;
        for (int k = 0; k < weights; k++)
            sum += (double)filter[k] *
                   input[clamped(left + k % shape.filter.width, top + k / shape.filter.width,
                                 shape.width, shape.height)];
        // Nothing is negative, and no product passes through more roundings than there are weights.
        if (!(fabs(output[i] - sum) <= sum * (weights + 1) / (1 << 24))) return false;
    }
    return true;
}

int main(void) {
    enum { SIDE = SIZE(512, 100) };
    static float input[SIDE * SIDE], output[SIDE * SIDE], filter[MOST_WEIGHTS];
    const char *names[] = {"block-per-output", "checked", "thread-per-output", "tiled"};
    const Shape shapes[] = {{4096, 1, {9, 1}}, {SIDE, SIDE, {3, 3}}, {SIDE, SIDE, {5, 5}}};
    for (float &value : input) value = random_unit();
    for (float &weight : filter) weight = random_unit();

    bool ok = true;
    for (Shape shape : shapes)
        for (int variant = BLOCK_PER_OUTPUT; variant <= TILED; variant++)
            ok &= report(names[variant], convolve((Variant)variant, shape, input, filter, output) &&
                                             is_right(shape, input, filter, output));
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
