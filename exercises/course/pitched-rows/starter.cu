// Mend: this should add up the three channels of each pixel.
//
// A GPU likes rows to start at round addresses, so it pads them. The `pitch` is the distance in
// bytes from one row to the next. Each block takes a row, and each of its threads a pixel.

// 12 bytes.
struct Pixel {
    unsigned red, green, blue;
};

extern "C" __global__ void pitched_rows(const Pixel *picture, size_t pitch, unsigned *sums,
                                        size_t sums_len) {
    unsigned x = threadIdx.x;
    unsigned y = blockIdx.x;
    unsigned width = blockDim.x;

    const Pixel *row = picture + y * (pitch / sizeof(Pixel));
    sums[y * width + x] = row[x].red + row[x].green + row[x].blue;
}
