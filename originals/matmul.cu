// The product of two matrices. Each cell of it is a row of `a` times a column of `b`, so every
// number is needed many times over. The rungs differ in how often they fetch it.
//
//   naive      a thread for each cell. A warp goes down a column, so each lane reads its own row of `a`.
//   coalesced  a warp goes along a row, so it reads one number of `a` and 32 neighbours of `b`.
//   tiled      a block copies a square of each to shared memory, and uses every number 32 times.
//   registers  a thread works out 64 cells, so that 16 reads serve 64 multiplications.
//   tuned      reads are 16 bytes wide, and are on their way while the thread multiplies.
//
// `product` has `height` rows of `width`. `a` has `height` rows of `depth`, and `b` has `depth` rows
// of `width`. Each kernel takes a block for every tile of `product`.

#include "common/product.cuh"
#include "tuned/matmul.cuh"

#define TILE 32 // As wide as a warp.

// Row `y` of `a` times column `x` of `b`.
__device__ float row_times_column(const float *__restrict__ a, const float *__restrict__ b,
                                  unsigned depth, unsigned width, unsigned x, unsigned y) {
    const float *row = a + y * depth, *column = b + x;
    float sum = 0;
    // The compiler may assume that an `int` never overflows, so it need only step the address.
    for (int k = 0; k < (int)depth; k++) sum += row[k] * column[k * (int)width];
    return sum;
}

extern "C" __global__ void matmul_naive(const float *__restrict__ a, size_t a_len,
                                        const float *__restrict__ b, size_t b_len, unsigned depth,
                                        float *product, size_t product_len, unsigned width,
                                        unsigned height) {
    // The lanes go down a column.
    unsigned x = blockIdx.x * TILE + threadIdx.y, y = blockIdx.y * TILE + threadIdx.x;
    if (x < width && y < height) product[y * width + x] = row_times_column(a, b, depth, width, x, y);
}

extern "C" __global__ void matmul_coalesced(const float *__restrict__ a, size_t a_len,
                                            const float *__restrict__ b, size_t b_len,
                                            unsigned depth, float *product, size_t product_len,
                                            unsigned width, unsigned height) {
    // The lanes go along a row.
    unsigned x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < width && y < height) product[y * width + x] = row_times_column(a, b, depth, width, x, y);
}

extern "C" __global__ void matmul_tiled(const float *__restrict__ a, size_t a_len,
                                        const float *__restrict__ b, size_t b_len, unsigned depth,
                                        float *product, size_t product_len, unsigned width,
                                        unsigned height) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    unsigned across = threadIdx.x, down = threadIdx.y;
    unsigned x = blockIdx.x * TILE + across, y = blockIdx.y * TILE + down;

    float sum = 0;
    for (unsigned start = 0; start < depth; start += TILE) {
        // Nobody may still be reading the last tiles.
        __syncthreads();
        // Beyond the edges they hold zeros, which add nothing.
        a_tile[down][across] = cell_or_zero(a, depth, height, start + across, y);
        b_tile[down][across] = cell_or_zero(b, width, depth, x, start + down);
        __syncthreads();
        for (unsigned k = 0; k < TILE; k++) sum += a_tile[down][k] * b_tile[k][across];
    }
    if (x < width && y < height) product[y * width + x] = sum;
}

#define THREADS 16 // Along each side of a block. A thread's rows are this far apart, as are its columns.
#define EACH 8     // The rows that a thread has, and the columns.
#define SIDE (THREADS * EACH)
#define STEP 16    // The terms that a step adds to each sum.

extern "C" __global__ void __launch_bounds__(THREADS * THREADS, 2)
    matmul_registers(const float *__restrict__ a, size_t a_len, const float *__restrict__ b,
                     size_t b_len, unsigned depth, float *product, size_t product_len,
                     unsigned width, unsigned height) {
    // A warp fills parts of two rows of `b_tile` at once, which the padding puts in different banks.
    __shared__ float a_tile[SIDE][STEP], b_tile[STEP][SIDE + THREADS];
    unsigned left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    unsigned across = threadIdx.x, down = threadIdx.y;

    float sums[EACH][EACH] = {};
    for (unsigned start = 0; start < depth; start += STEP) {
        __syncthreads();
        for (unsigned i = 0; i < EACH; i++) {
            unsigned row = down + i * THREADS, column = across + i * THREADS;
            a_tile[row][across] = cell_or_zero(a, depth, height, start + across, top + row);
            b_tile[down][column] = cell_or_zero(b, width, depth, left + column, start + down);
        }
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < STEP; k++) {
            float of_a[EACH], of_b[EACH];
            for (unsigned i = 0; i < EACH; i++) of_a[i] = a_tile[down + i * THREADS][k];
            for (unsigned j = 0; j < EACH; j++) of_b[j] = b_tile[k][across + j * THREADS];
            add_products(sums, of_a, of_b);
        }
    }
#pragma unroll
    for (unsigned i = 0; i < EACH; i++)
#pragma unroll
        for (unsigned j = 0; j < EACH; j++) {
            unsigned x = left + across + j * THREADS, y = top + down + i * THREADS;
            if (x < width && y < height) product[y * width + x] = sums[i][j];
        }
}

int main(void) {
    dim3 square(TILE, TILE);
    Rung<float> registers = {matmul_registers, dim3(THREADS, THREADS), dim3(SIDE, SIDE), 0};
    Rung<float> tuned = {matmul_tuned, dim3(TUNED_THREADS), dim3(WIDTH, HEIGHT), 0};
    bool ok = report("naive", multiplies<float>({matmul_naive, square, square, 0}));
    ok &= report("coalesced", multiplies<float>({matmul_coalesced, square, square, 0}));
    ok &= report("tiled", multiplies<float>({matmul_tiled, square, square, 0}));
    ok &= report("registers", multiplies(registers));
    ok &= report("tuned", multiplies(tuned));
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
