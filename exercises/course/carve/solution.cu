// A float's address must be a multiple of 4. With the widest type first, no padding is needed.

extern "C" __global__ void carve(const unsigned char *classes, size_t classes_len,
                                 const float *weights, size_t weights_len, float *totals,
                                 size_t totals_len) {
    extern __shared__ __align__(4) unsigned char memory[];
    unsigned me = threadIdx.x;
    unsigned threads = blockDim.x;

    float *all_weights = (float *)memory;
    unsigned char *all_classes = memory + threads * sizeof(float);
    all_classes[me] = classes[me];
    all_weights[me] = weights[me];
    __syncthreads();

    float total = 0;
    for (unsigned i = 0; i < threads; i++) {
        if (all_classes[i] == classes[me])
            total += all_weights[i];
    }
    totals[me] = total;
}
