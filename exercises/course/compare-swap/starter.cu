// Mend: this is one step of a sorting network. It should put each pair of `keys` in order, with
// the smaller key in the lower place.
//
// There is a thread for each key. Its partner's place differs from its own in one bit, which has
// the value `distance`. So at a distance of 2, the pairs are 0 and 2, 1 and 3, 4 and 6, and so on.
// A key whose partner would be past the end stays where it is.

extern "C" __global__ void compare_swap(unsigned *keys, size_t keys_len, size_t distance) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    size_t partner = i ^ distance;
    if (i < keys_len && partner < keys_len) {
        size_t low = min(i, partner), high = max(i, partner);
        unsigned first = keys[low], second = keys[high];
        if (first > second) {
            keys[low] = second;
            keys[high] = first;
        }
    }
}
