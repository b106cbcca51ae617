// Each thread walks down to the nearest decided carry, which is quick only for most sums.

extern "C" __global__ void carries(unsigned *carries, size_t carries_len) {
    unsigned below = threadIdx.x;
    while (carries[below] == 2)
        below--;
    unsigned carry = carries[below];
    __syncthreads();
    carries[threadIdx.x] = carry;
}
