// The lanes vote, and one of them adds the whole warp's count.

#define LANES 32

extern "C" __global__ void vote(const unsigned *values, size_t values_len, unsigned *count) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    bool is_even = i < values_len && values[i] % 2 == 0;
    // All 32 lanes are here, even those with no value.
    unsigned votes = __ballot_sync(0xffffffff, is_even);
    if (i % LANES == 0)
        atomicAdd(count, __popc(votes));
}
