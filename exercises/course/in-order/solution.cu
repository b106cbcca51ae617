// A lane's place is the count from the earlier rounds, plus the votes of the lanes below it.

#define LANES 32

extern "C" __global__ void in_order(const unsigned *values, size_t values_len, unsigned *kept,
                                    size_t kept_len) {
    unsigned lane = threadIdx.x;

    unsigned taken = 0;
    for (size_t start = 0; start < values_len; start += LANES) {
        unsigned value = start + lane < values_len ? values[start + lane] : 0;
        bool is_odd = value % 2 == 1;
        unsigned votes = __ballot_sync(0xffffffff, is_odd);
        if (is_odd) {
            unsigned lanes_below = (1u << lane) - 1;
            kept[taken + __popc(votes & lanes_below)] = value;
        }
        taken += __popc(votes);
    }
}
