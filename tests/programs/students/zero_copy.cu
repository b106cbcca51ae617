#include <stdio.h>
#include <stdlib.h>

__global__ void reverse(const int *in, int *out) { out[blockDim.x - 1 - threadIdx.x] = in[threadIdx.x]; }

int main() {
    int *in, *out = (int *)malloc(8 * sizeof(int)), *d_in, *d_out;
    cudaSetDeviceFlags(cudaDeviceMapHost);
    cudaHostAlloc(&in, 8 * sizeof(int), cudaHostAllocMapped);
    cudaHostRegister(out, 8 * sizeof(int), cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&d_in, in, 0);
    cudaHostGetDevicePointer(&d_out, out, 0);
    for (int i = 0; i < 8; i++) in[i] = 1 << i;
    reverse<<<1, 8>>>(d_in, d_out);
    cudaDeviceSynchronize();
    for (int i = 0; i < 8; i++) printf("%d ", out[i]);
    printf("\n");
    cudaHostUnregister(out);
    cudaFreeHost(in);
    free(out);
}
