// Finish: one warp should pack the odd `values` into `kept`, in their order. From 3, 8, 4, 1, 6, 5
// it makes 3, 1, 5.
//
// A value's place is the number of kept values before it. The warp takes 32 values at a time, and
// votes: bit `n` of `votes` is set if lane `n` keeps its value. `kept` has just enough room.

#define LANES 32

extern "C" __global__ void in_order(const unsigned *values, size_t values_len, unsigned *kept,
                                    size_t kept_len) {
    unsigned lane = threadIdx.x;

    unsigned taken = 0;
    for (size_t start = 0; start < values_len; start += LANES) {
        unsigned value = start + lane < values_len ? values[start + lane] : 0;
        bool is_odd = value % 2 == 1;
        unsigned votes = __ballot_sync(0xffffffff, is_odd);
        // TODO: if this lane keeps its value, write it to its place in `kept`.
        taken += __popc(votes);
    }
}
