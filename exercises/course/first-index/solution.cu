// The threads of all earlier blocks come first, and then those before this one in its own.

extern "C" __global__ void first_index(unsigned *numbers, size_t numbers_len) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    numbers[i] = i;
}
