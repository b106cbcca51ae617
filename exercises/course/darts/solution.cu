// More blocks help only if the kernel shares its work among them.

extern "C" __global__ void darts(size_t side, unsigned *hits) {
    size_t threads = gridDim.x * blockDim.x;
    unsigned own_hits = 0;
    for (size_t dart = blockIdx.x * blockDim.x + threadIdx.x; dart < side * side; dart += threads) {
        size_t x = dart % side, y = dart / side;
        if (x * x + y * y < side * side)
            own_hits++;
    }
    atomicAdd(hits, own_hits);
}
