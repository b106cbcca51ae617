// Every path that takes a lock must give it back.

struct Best {
    unsigned score, place;
};

extern "C" __global__ void lock(const unsigned *scores, size_t scores_len, Best *best,
                                unsigned *taken) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= scores_len)
        return;

    while (atomicExch(taken, 1) == 1) {
    }
    // With the two fences, a thread sees all that the last holder of the lock wrote.
    __threadfence();
    if (scores[i] >= best->score) {
        best->score = scores[i];
        best->place = i;
    }
    __threadfence();
    atomicExch(taken, 0);
}
