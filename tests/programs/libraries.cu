// NVIDIA's libraries that come as headers. libraries.out is what a GPU printed.
#include <cstdio>
#include <cub/cub.cuh>
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

const int N = 20000;

__global__ void draw(int *out) {
    curandState state;
    curand_init(7, threadIdx.x, 0, &state);
    for (int i = threadIdx.x; i < N; i += blockDim.x) out[i] = curand(&state) % 1000 + 10 * curand_uniform(&state);
}

void show(const char *what, const thrust::device_vector<int> &values) {
    unsigned hash = 0;
    for (int value : thrust::host_vector<int>(values)) hash = hash * 31 + value;
    printf("%s %u\n", what, hash);
}

// CUB is asked first how much room it needs.
template <typename Call> void with_room(Call call) {
    size_t bytes = 0;
    call(nullptr, bytes);
    void *room;
    cudaMalloc(&room, bytes);
    call(room, bytes);
    cudaFree(room);
}

int main() {
    thrust::device_vector<int> drawn(N), result(N);
    int *in = drawn.data().get(), *out = result.data().get();
    draw<<<1, 32>>>(in);
    show("curand", drawn);

    with_room([&](void *room, size_t &bytes) { cub::DeviceRadixSort::SortKeys(room, bytes, in, out, N); });
    show("cub sort", result);
    with_room([&](void *room, size_t &bytes) { cub::DeviceScan::ExclusiveSum(room, bytes, in, out, N); });
    show("cub scan", result);
    with_room([&](void *room, size_t &bytes) { cub::DeviceReduce::Sum(room, bytes, in, out, N); });
    printf("cub reduce %d\n", (int)result[0]);

    printf("thrust reduce %d\n", thrust::reduce(drawn.begin(), drawn.end()));
    thrust::inclusive_scan(drawn.begin(), drawn.end(), result.begin());
    show("thrust scan", result);
    thrust::sort(drawn.begin(), drawn.end());
    show("thrust sort", drawn);
}
