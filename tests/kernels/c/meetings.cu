// Barriers and shuffles that not all threads come to. Those with `@` marks are wrong.

extern "C" __global__ void barrier_in_an_if(unsigned *out) {
    __shared__ unsigned sums[64];
    unsigned me = threadIdx.x;
    sums[me] = 1;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2)
        if (me < half) { // @if
            sums[me] += sums[me + half];
            __syncthreads(); // @in-if
        }
    if (me == 0) *out = sums[0];
}

extern "C" __global__ void barrier_for_some(unsigned *out, unsigned n) {
    if (threadIdx.x < n) { // @some
        out[threadIdx.x + 64] = 1;
        __syncthreads(); // @for-some
    }
    out[threadIdx.x] = 2;
}

extern "C" __global__ void value_from_an_if(unsigned *out, unsigned n) {
    __shared__ unsigned cells[64];
    unsigned me = threadIdx.x, value = 0;
    if (me < n) { // @value-if
        cells[me] = me;
        __syncthreads(); // @for-value
        value = cells[n - 1 - me];
    }
    out[me] = value;
}

extern "C" __global__ void unequal_rounds(unsigned *out, unsigned n) {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < n; i += blockDim.x) { // @rounds
        out[i + 64] = 1;
        __syncthreads(); // @in-round
    }
    out[threadIdx.x] = 2;
}

extern "C" __global__ void shuffle_after_return(float *out, unsigned n) {
    if (threadIdx.x >= n) return; // @gone
    float sum = 1;
    for (int half = 16; half > 0; half /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, half); // @from-gone
    if (threadIdx.x == 0) *out = sum;                   // @gone-out
}

extern "C" __global__ void shuffle_in_an_if(float *out) {
    float sum = 1;
    for (unsigned half = 16; half > 0; half /= 2)
        if (threadIdx.x < half) sum += __shfl_down_sync(0xffffffff, sum, half); // @shuffle-in-if
    if (threadIdx.x == 0) *out = sum;
}

extern "C" __global__ void mask_too_small(unsigned *out) {
    out[threadIdx.x] = __shfl_down_sync(0xffff, threadIdx.x, 1); // @small-mask
}

extern "C" __global__ void up_meets_down(unsigned *out) {
    unsigned me = threadIdx.x;
    if (me % 2 == 0)
        out[me] = __shfl_down_sync(0xffffffff, me, 1); // @down
    else
        atomicAdd(&out[me], __shfl_up_sync(0xffffffff, me, 1)); // @up
}

// A compiler may make one store of the two.
extern "C" __global__ void store_and_return(unsigned *out, unsigned n) {
    __shared__ unsigned cells[64];
    unsigned me = threadIdx.x;
    if (me >= n) {
        out[me] = 0;
        return;
    }
    cells[me] = me;
    __syncthreads();
    out[me] = cells[n - 1 - me];
}

extern "C" __global__ void store_and_return_before_a_loop(unsigned *out, unsigned n) {
    __shared__ unsigned cells[64];
    unsigned me = threadIdx.x, sum = 0;
    if (me >= n) { out[me] = 0; return; }
    for (unsigned round = 0; round < 2; round++) {
        cells[me] = round;
        __syncthreads();
        sum += cells[n - 1 - me];
        __syncthreads();
    }
    out[me] = sum;
}

extern "C" __global__ void return_from_a_loop(unsigned *out) {
    __shared__ unsigned sums[64];
    unsigned me = threadIdx.x;
    sums[me] = 1;
    for (unsigned half = blockDim.x / 2;; half /= 2) {
        if (me >= 2 * half) {
            out[me] = sums[me];
            return;
        }
        __syncthreads();
        if (me < half) sums[me] += sums[me + half];
    }
}

// Lanes take garbage from those that have left, and drop it.
extern "C" __global__ void guarded_shuffle(float *out, unsigned n) {
    if (threadIdx.x >= n) return;
    float sum = 1;
    for (unsigned half = 16; half > 0; half /= 2) {
        float other = __shfl_down_sync(0xffffffff, sum, half);
        if (threadIdx.x + half < n) sum += other;
    }
    if (threadIdx.x == 0) *out = sum;
}
