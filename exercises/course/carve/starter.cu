// Mend: one block should add up the weights of the items of each thread's own class.
//
// The launch gives this kernel one stretch of shared memory, of five bytes a thread and none to
// spare. The kernel carves two arrays out of it. It works for 32 threads, and for 100.

extern "C" __global__ void carve(const unsigned char *classes, size_t classes_len,
                                 const float *weights, size_t weights_len, float *totals,
                                 size_t totals_len) {
    extern __shared__ __align__(4) unsigned char memory[];
    unsigned me = threadIdx.x;
    unsigned threads = blockDim.x;

    unsigned char *all_classes = memory;
    float *all_weights = (float *)(memory + threads);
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
