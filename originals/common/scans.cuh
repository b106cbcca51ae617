// Running sums of one value from each thread: across a warp, and then a block.
#pragma once

#include "grid.cuh"

// What a scan tells one of those who took part: the sum of the values before its own, and of all.
template <typename T> struct Scanned {
    T before, total;
};

// Doubling, from register to register.
template <typename T> __device__ inline Scanned<T> warp_scan(T sum) {
    unsigned lane = threadIdx.x % LANES;
    for (unsigned distance = 1; distance < LANES; distance *= 2) {
        T left = __shfl_up_sync(ALL_LANES, sum, distance);
        if (lane >= distance) sum += left;
    }
    // Taking off the lane's own value would do for integers, but not for floats.
    T left = __shfl_up_sync(ALL_LANES, sum, 1);
    return {lane > 0 ? left : 0, __shfl_sync(ALL_LANES, sum, LANES - 1)};
}

// Scans one `total` from each warp of the block. Every warp does so for itself, which saves a second
// barrier. A barrier separates two calls.
template <unsigned THREADS, typename T> __device__ inline Scanned<T> scan_warps(T total) {
    __shared__ T totals[LANES];
    unsigned lane = threadIdx.x % LANES, warp = threadIdx.x / LANES;
    if (lane == 0) totals[warp] = total;
    __syncthreads();

    Scanned<T> warps = warp_scan<T>(lane < THREADS / LANES ? totals[lane] : 0);
    return {__shfl_sync(ALL_LANES, warps.before, warp), warps.total};
}

template <unsigned THREADS> __device__ inline Scanned<unsigned> block_scan(unsigned value) {
    Scanned<unsigned> lanes = warp_scan(value);
    Scanned<unsigned> warps = scan_warps<THREADS>(lanes.total);
    return {warps.before + lanes.before, warps.total};
}

// Given where each part ends, where this one starts.
__device__ inline unsigned start_of(size_t part, const unsigned *ends) {
    return part > 0 ? ends[part - 1] : 0;
}

// The scan of a ballot: how many of the lanes before this one have their bit set.
__device__ inline unsigned votes_before(unsigned votes) {
    return __popc(votes & ((1u << threadIdx.x % LANES) - 1));
}
