// Mend: this should pack the odd `values` into `kept`, in any order, and count them.
//
// `count` starts at 0, and is always the next free place. It is updated with an atomic, and it
// ends up right. Yet some values get lost. `kept` has just enough room.

extern "C" __global__ void keep_odd(const unsigned *values, size_t values_len, unsigned *kept,
                                    size_t kept_len, unsigned *count) {
    size_t threads = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < values_len; i += threads) {
        if (values[i] % 2 == 1) {
            unsigned place = *count;
            atomicAdd(count, 1);
            kept[place] = values[i];
        }
    }
}
