// Each pair needs one owner. Here it is the thread of the lower place.

extern "C" __global__ void compare_swap(unsigned *keys, size_t keys_len, size_t distance) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    size_t partner = i ^ distance;
    if (i < partner && partner < keys_len) {
        unsigned first = keys[i], second = keys[partner];
        if (first > second) {
            keys[i] = second;
            keys[partner] = first;
        }
    }
}
