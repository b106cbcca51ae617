#include <stdio.h>

__global__ void number(cudaPitchedPtr volume) {
    char *row = (char *)volume.ptr + (threadIdx.z * volume.ysize + threadIdx.y) * volume.pitch;
    ((int *)row)[threadIdx.x] += 100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
}

int main() {
    cudaExtent extent = make_cudaExtent(5 * sizeof(int), 4, 3);
    cudaPitchedPtr volume;
    cudaMalloc3D(&volume, extent);
    cudaMemset3D(volume, 0, extent);
    number<<<1, dim3(5, 4, 3)>>>(volume);

    int corner[2][2][3];
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = volume;
    copy.srcPos = make_cudaPos(2 * sizeof(int), 2, 1);
    copy.dstPtr = make_cudaPitchedPtr(corner, 3 * sizeof(int), 3, 2);
    copy.extent = make_cudaExtent(3 * sizeof(int), 2, 2);
    copy.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&copy);
    for (auto &plane : corner)
        for (auto &row : plane) printf("%d %d %d\n", row[0], row[1], row[2]);
    cudaFree(volume.ptr);
}
