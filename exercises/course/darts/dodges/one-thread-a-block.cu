// The blocks share the rows, but only one thread of each works.

extern "C" __global__ void darts(size_t side, unsigned *hits) {
    if (threadIdx.x == 0) {
        unsigned own_hits = 0;
        for (size_t y = blockIdx.x; y < side; y += gridDim.x) {
            for (size_t x = 0; x < side; x++)
                own_hits += x * x + y * y < side * side;
        }
        atomicAdd(hits, own_hits);
    }
}
