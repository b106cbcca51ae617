#include <stdio.h>

struct Range {
    int first, step;
    __host__ __device__ int at(int i) const { return first + step * i; }
};

__global__ void scan(Range range, int *out) {
    int lane = threadIdx.x, value = range.at(lane);
    for (int d = 1; d < 32; d *= 2) {
        int other = __shfl_up_sync(0xffffffff, value, d);
        if (lane >= d) value += other;
    }
    unsigned odd = __ballot_sync(0xffffffff, value & 1);
    if (lane == 0) printf("odd: %08x\n", odd);
    out[lane] = value;
}

int main() {
    int *d_out, out[32];
    cudaMallocAsync(&d_out, sizeof out, 0);
    scan<<<1, 32>>>({5, 3}, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    cudaFreeAsync(d_out, 0);
    for (int value : out) printf("%d ", value);
    printf("\n");
}
