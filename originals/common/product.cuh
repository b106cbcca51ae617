// What the two lessons on the matrix product share: edges, and the host's side.
//
// `product` has `height` rows of `width`. `a` has `height` rows of `depth`, and `b` has `depth` rows
// of `width`. Each has fewer than 2^31 cells.
#pragma once

#include "check.cuh"

// Zero beyond the edges, where it adds nothing to a sum.
template <typename T>
__device__ inline T cell_or_zero(const T *__restrict__ matrix, unsigned width, unsigned height,
                                 unsigned x, unsigned y) {
    return x < width && y < height ? matrix[y * width + x] : T(0.0f);
}

// Whether every row starts at an address that divides by 16.
template <typename T> __device__ inline bool is_aligned(const T *matrix, unsigned width) {
    return ((uintptr_t)matrix | width * sizeof(T)) % 16 == 0;
}

// Writes a float2 or a float4 from (x, y) on, but nothing beyond the edges. `x` divides by its length.
template <typename Vector>
__device__ inline void set_cells(float *product, unsigned width, unsigned height, unsigned x,
                                 unsigned y, Vector vector) {
    if (x >= width || y >= height) return;
    float *first = product + (y * width + x);
    if (((uintptr_t)product | width * sizeof(float)) % sizeof(Vector) == 0) {
        *(Vector *)first = vector;
        return;
    }
    for (unsigned i = 0; i < sizeof(Vector) / sizeof(float); i++)
        if (x + i < width) first[i] = ((float *)&vector)[i];
}

template <typename T> struct Rung {
    void (*kernel)(const T *, size_t, const T *, size_t, unsigned, float *, size_t, unsigned, unsigned);
    dim3 block;
    dim3 tile; // The part of the product that a block works out.
    unsigned shared_bytes;
};

// The numbers are small and whole, so their sums are exact in any order.
template <typename T>
static bool multiplies_at(Rung<T> rung, unsigned width, unsigned height, unsigned depth) {
    size_t a_len = (size_t)height * depth, b_len = (size_t)depth * width;
    size_t len = (size_t)height * width, right = 0;
    float *numbers = (float *)host_alloc(a_len + b_len, sizeof(float));
    float *product = (float *)host_alloc(len, sizeof(float)), *dev_product = NULL;
    T *cells = (T *)host_alloc(a_len + b_len, sizeof(T)), *dev_a = NULL, *dev_b = NULL;
    dim3 grid(blocks_for(width, rung.tile.x), blocks_for(height, rung.tile.y));
    for (size_t i = 0; i < a_len + b_len; i++) cells[i] = T(numbers[i] = rand() % 63 - 31);

    CHECK(cudaMalloc(&dev_a, a_len * sizeof(T)));
    CHECK(cudaMalloc(&dev_b, b_len * sizeof(T)));
    CHECK(cudaMalloc(&dev_product, len * sizeof(float)));
    CHECK(cudaMemcpy(dev_a, cells, a_len * sizeof(T), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(dev_b, cells + a_len, b_len * sizeof(T), cudaMemcpyHostToDevice));
    // Fresh memory may still hold the last variant's answer.
    CHECK(cudaMemset(dev_product, 0xff, len * sizeof(float)));
    // A block gets more than 48 KiB only on request.
    CHECK(cudaFuncSetAttribute(rung.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               rung.shared_bytes));

    rung.kernel<<<grid, rung.block, rung.shared_bytes>>>(dev_a, a_len, dev_b, b_len, depth,
                                                         dev_product, len, width, height);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(product, dev_product, len * sizeof(float), cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < len; i++) {
        const float *row = numbers + i / width * depth, *column = numbers + a_len + i % width;
        float sum = 0;
        for (size_t k = 0; k < depth; k++) sum += row[k] * column[k * width];
        right += product[i] == sum;
    }

cleanup:
    cudaFree(dev_product);
    cudaFree(dev_b);
    cudaFree(dev_a);
    free(cells);
    free(product);
    free(numbers);
    return right == len;
}

// With aligned rows, and then with sides that are primes. No tile divides either.
template <typename T> static bool multiplies(Rung<T> rung) {
    return multiplies_at(rung, SIZE(520, 136), SIZE(300, 130), SIZE(200, 24)) &&
           multiplies_at(rung, SIZE(263, 37), SIZE(131, 19), SIZE(151, 41));
}
