// A pitch counts bytes, and need not be a whole number of pixels.

// 12 bytes.
struct Pixel {
    unsigned red, green, blue;
};

extern "C" __global__ void pitched_rows(const Pixel *picture, size_t pitch, unsigned *sums,
                                        size_t sums_len) {
    unsigned x = threadIdx.x;
    unsigned y = blockIdx.x;
    unsigned width = blockDim.x;

    const Pixel *row = (const Pixel *)((const char *)picture + y * pitch);
    sums[y * width + x] = row[x].red + row[x].green + row[x].blue;
}
