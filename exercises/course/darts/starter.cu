// Speed up: this counts the darts that hit a quarter circle correctly, but more blocks do not
// make it faster.
//
// One dart lands on each point of a square of `side` by `side`. Those nearer to its corner than
// `side` are hits, and their share comes close to π / 4. `hits` starts at 0. The goal is on the
// longest chain: the most instructions that any one warp must run, or wait for.

extern "C" __global__ void darts(size_t side, unsigned *hits) {
    unsigned own_hits = 0;
    for (size_t dart = threadIdx.x; dart < side * side; dart += blockDim.x) {
        size_t x = dart % side, y = dart / side;
        if (x * x + y * y < side * side)
            own_hits++;
    }
    // Otherwise each hit would be counted once for every block.
    if (blockIdx.x == 0)
        atomicAdd(hits, own_hits);
}
