// A tile needs two barriers a round: one when it is full, and one when all have done with it.

// The threads in a block.
#define TILE 64

extern "C" __global__ void refill(const unsigned *values, size_t values_len, unsigned *ranks,
                                  size_t ranks_len) {
    __shared__ unsigned tile[TILE];
    unsigned me = threadIdx.x;
    size_t i = blockIdx.x * TILE + me;
    unsigned mine = i < values_len ? values[i] : 0;

    unsigned smaller = 0;
    for (size_t start = 0; start < values_len; start += TILE) {
        if (start + me < values_len)
            tile[me] = values[start + me];
        __syncthreads();
        for (unsigned cell = 0; cell < TILE && start + cell < values_len; cell++) {
            if (tile[cell] < mine)
                smaller++;
        }
        __syncthreads();
    }
    if (i < ranks_len)
        ranks[i] = smaller;
}
