// Two indices and two guards. Testing only the flat index would let a thread past the right edge
// take a pixel of the next row.

extern "C" __global__ void mirror(const unsigned *picture, size_t picture_len, unsigned *flipped,
                                  size_t flipped_len, size_t width, size_t height) {
    size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    size_t y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        flipped[y * width + x] = picture[y * width + (width - 1 - x)];
}
