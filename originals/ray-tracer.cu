// A ray tracer: one thread a pixel, and every thread reads every sphere.
//
//   global    the spheres are in an ordinary buffer.
//   constant  in constant memory, which hands one value to a whole warp at once.
//   shared    each block copies them to shared memory, a batch at a time.
//   tuned     each warp skips the spheres that miss its tile (tuned/ray-tracer.cuh).
//
// Constant memory was once the fast choice. On today's GPUs ordinary loads are cached as well, and
// a scene too large for its small cache makes it the slowest by far (docs/bench.md).

#include "common/check.cuh"
#include "common/optics.cuh"
#include "tuned/ray-tracer.cuh"

// As many as fit in the 64 KiB of constant memory.
#define CONSTANT_SPHERES (65536 / sizeof(Sphere))
// How many spheres a block holds in shared memory at a time.
#define BATCH 256u

__constant__ Sphere SPHERES[CONSTANT_SPHERES];

// A 2-D grid that covers the picture.
extern "C" __global__ void trace_global(const Sphere *spheres, size_t count, uchar4 *pixels,
                                        size_t pixels_len, unsigned width, unsigned height) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    // The grid is whole blocks, so it may hang over the edges of the picture.
    if (x >= width || row >= height) return;

    Ray ray = ray_through(x, row, width, height);
    for (size_t i = 0; i < count; i++) ray.meet(spheres[i]);
    pixels[row * width + x] = ray.pixel();
}

// As trace_global, with the first `count` of SPHERES.
extern "C" __global__ void trace_constant(size_t count, uchar4 *pixels, size_t pixels_len,
                                          unsigned width, unsigned height) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || row >= height) return;

    Ray ray = ray_through(x, row, width, height);
    for (size_t i = 0; i < count; i++) ray.meet(SPHERES[i]);
    pixels[row * width + x] = ray.pixel();
}

// As trace_global. Threads outside the picture stay, because they have spheres to copy.
extern "C" __global__ void trace_shared(const Sphere *spheres, size_t count, uchar4 *pixels,
                                        size_t pixels_len, unsigned width, unsigned height) {
    __shared__ Sphere nearby[BATCH];
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned me = threadIdx.y * blockDim.x + threadIdx.x;
    size_t batch = min(BATCH, blockDim.x * blockDim.y);

    Ray ray = ray_through(x, row, width, height);
    for (size_t first = 0; first < count; first += batch) {
        unsigned batch_len = (unsigned)min(batch, count - first);
        if (me < batch_len) nearby[me] = spheres[first + me];
        __syncthreads();

        for (unsigned i = 0; i < batch_len; i++) ray.meet(nearby[i]);
        // Or a fast thread would copy the next batch over one that a slow thread still reads.
        __syncthreads();
    }
    if (x < width && row < height) pixels[row * width + x] = ray.pixel();
}

enum Variant { GLOBAL, CONSTANT, SHARED, TUNED };
enum { SIDE = SIZE(1024, 256), PIXELS = SIDE * SIDE, COUNT = 20 };

// Draws `spheres` into `pixels`. Gives false after an error.
static bool trace(Variant variant, const Sphere *spheres, uchar4 *pixels) {
    Sphere *dev_spheres = NULL;
    uchar4 *dev_pixels = NULL;
    dim3 block(16, 16), grid(blocks_for(SIDE, 16), blocks_for(SIDE, 16));
    dim3 warps(LANES, 4), tiles(blocks_for(SIDE, LANES), blocks_for(SIDE, 4 * TILE_ROWS));
    bool done = false;

    CHECK(cudaMalloc(&dev_spheres, COUNT * sizeof(Sphere)));
    CHECK(cudaMalloc(&dev_pixels, PIXELS * sizeof(uchar4)));
    CHECK(cudaMemcpy(dev_spheres, spheres, COUNT * sizeof(Sphere), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(SPHERES, spheres, COUNT * sizeof(Sphere)));
    CHECK(cudaMemset(dev_pixels, 0, PIXELS * sizeof(uchar4)));

    switch (variant) {
    case GLOBAL: trace_global<<<grid, block>>>(dev_spheres, COUNT, dev_pixels, PIXELS, SIDE, SIDE); break;
    case CONSTANT: trace_constant<<<grid, block>>>(COUNT, dev_pixels, PIXELS, SIDE, SIDE); break;
    case SHARED: trace_shared<<<grid, block>>>(dev_spheres, COUNT, dev_pixels, PIXELS, SIDE, SIDE); break;
    case TUNED: trace_tuned<<<tiles, warps>>>(dev_spheres, COUNT, dev_pixels, PIXELS, SIDE, SIDE);
    }
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(pixels, dev_pixels, PIXELS * sizeof(uchar4), cudaMemcpyDeviceToHost));
    done = true;

cleanup:
    cudaFree(dev_pixels);
    cudaFree(dev_spheres);
    return done;
}

// Is `found` within 1 of the pixel that looks through (x, y), worked out in doubles?
static bool pixel_is_right(uchar4 found, const Sphere *spheres, double x, double y) {
    double depth = -INFINITY, r = 0, g = 0, b = 0;
    for (const Sphere *s = spheres; s < spheres + COUNT; s++) {
        double dx = x - s->centre.x, dy = y - s->centre.y;
        double inside = (double)s->radius * s->radius - dx * dx - dy * dy;
        if (inside <= 0 || s->centre.z + sqrt(inside) <= depth) continue;
        double level = sqrt(inside) / s->radius * 255;
        depth = s->centre.z + sqrt(inside);
        r = s->colour.x * level, g = s->colour.y * level, b = s->colour.z * level;
    }
    return abs(found.x - (int)r) <= 1 && abs(found.y - (int)g) <= 1 && abs(found.z - (int)b) <= 1 &&
           found.w == 255;
}

static float3 random_point(float low, float high) {
    float x = random_unit(), y = random_unit(), z = random_unit(), span = high - low;
    return make_float3(low + x * span, low + y * span, low + z * span);
}

int main(void) {
    static uchar4 pixels[PIXELS];
    const char *names[] = {"global", "constant", "shared", "tuned"};
    Sphere spheres[COUNT];
    for (int i = 0; i < COUNT; i++) {
        spheres[i].centre = random_point(-500, 500);
        spheres[i].radius = 20 + 100 * random_unit();
        spheres[i].colour = random_point(0, 1);
    }

    bool ok = true;
    for (int variant = GLOBAL; variant <= TUNED; variant++) {
        bool done = trace((Variant)variant, spheres, pixels);
        int differing = 0;
        for (int i = 0; i < PIXELS; i++)
            differing += !pixel_is_right(pixels[i], spheres, i % SIDE - SIDE / 2,
                                         SIDE - 1 - i / SIDE - SIDE / 2);
        // On an edge, rounding decides which sphere is hit.
        ok &= report(names[variant], done && differing <= PIXELS / 10000);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
