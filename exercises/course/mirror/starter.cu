// Finish: flip a picture from left to right, with one thread a pixel.
//
// Both pictures have `height` rows of `width` pixels, stored row after row. The grid and its
// blocks are two-dimensional, and may reach past the picture's right and bottom edges.

extern "C" __global__ void mirror(const unsigned *picture, size_t picture_len, unsigned *flipped,
                                  size_t flipped_len, size_t width, size_t height) {
    size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: work out `y` likewise, and set this thread's pixel of `flipped`, if it has one.
}
