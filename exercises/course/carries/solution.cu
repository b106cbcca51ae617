// The rounds must go on until the top bit has looked all the way down to bit 0.

#define UNDECIDED 2

extern "C" __global__ void carries(unsigned *carries, size_t carries_len) {
    unsigned me = threadIdx.x;

    unsigned carry = carries[me];
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        if (carry == UNDECIDED)
            carry = carries[me - distance];
        __syncthreads();
        carries[me] = carry;
        __syncthreads();
    }
}
