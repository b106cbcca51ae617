// What `cargo bench -p tests` times. It prints the seconds that the work named by its argument took.
#define main pi_main
#include "../../originals/pi.cu"
#undef main
#include "../../originals/common/clock.cuh"

__global__ void count(unsigned *total) { atomicAdd(total, 1); }

int main(int, char **argv) {
    const double start = host_micros();
    const size_t size = atoll(argv[2]);
    if (!strcmp(argv[1], "pi")) {
        double *partials, on_host[BLOCKS];
        cudaMalloc(&partials, sizeof on_host);
        pi_multi_block<<<BLOCKS, THREADS>>>(size, partials, BLOCKS);
        cudaMemcpy(on_host, partials, sizeof on_host, cudaMemcpyDeviceToHost);
        cudaFree(partials);
        if (!(on_host[0] > 0)) return 1;
    } else {
        unsigned *total, on_host = 0;
        cudaMalloc(&total, sizeof on_host);
        cudaMemset(total, 0, sizeof on_host);
        for (size_t i = 0; i < size; i++) count<<<2, 32>>>(total);
        cudaMemcpy(&on_host, total, sizeof on_host, cudaMemcpyDeviceToHost);
        cudaFree(total);
        if (on_host != 64 * size) return 1;
    }
    printf("%f\n", (host_micros() - start) / 1e6);
}
