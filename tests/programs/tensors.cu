// Tensor cores, halves, asynchronous copies and tiles of several warps, built with -arch=sm_80.
// tensors.out is what a GPU printed.
#include <stdio.h>

#include "../../support/emulator/tests/kernels/tensors.cu"

int main() {
    float *a, *b, *floats;
    int *ints;
    cudaMallocManaged(&a, 256 * sizeof(float));
    cudaMallocManaged(&b, 256 * sizeof(float));
    cudaMallocManaged(&floats, 256 * sizeof(float));
    cudaMallocManaged(&ints, 512 * sizeof(int));
    for (int i = 0; i < 256; i++) a[i] = 1.0f / (i + 1), b[i] = i % 17 - 8.3f, ints[i] = i * i;

    tile_product<<<1, 32>>>(a, b, floats, 16, 16);
    cudaDeviceSynchronize();
    printf("%a %a %a\n", floats[0], floats[37], floats[255]);

    square_pairs<<<1, 8>>>(floats, 7);
    copy_and_wait<<<1, 32>>>((int4 *)ints, (int4 *)(ints + 256));
    sum_by_tiles<<<1, 256>>>(ints);
    puts(cudaGetErrorString(cudaDeviceSynchronize()));
    printf("%g %d %d %d %d\n", floats[6], ints[256], ints[511], ints[0], ints[1]);

    for (void *memory : {(void *)a, (void *)b, (void *)floats, (void *)ints}) cudaFree(memory);
}
