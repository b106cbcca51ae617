// Mend: this should find the highest of `scores` and its place. No two scores are equal.
//
// A plain atomic cannot update two cells at once, so the threads take turns under a lock. `best`
// holds a score and a place, and starts at zero. So does `taken`, and it should end there too.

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
    if (scores[i] < best->score)
        return;
    best->score = scores[i];
    best->place = i;
    __threadfence();
    atomicExch(taken, 0);
}
