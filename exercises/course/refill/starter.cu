// Mend: for each value, this should count the values that are smaller.
//
// Every thread needs to see every value. So each block fetches them a tile at a time into shared
// memory, one value a thread, and all its threads read the tile. There is a barrier already.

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
    }
    if (i < ranks_len)
        ranks[i] = smaller;
}
