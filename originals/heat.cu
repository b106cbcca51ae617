// Heat spreading over a plate. A step stamps the fixed sources onto the plate, then moves every
// cell towards its neighbours. An ordinary launch has no barrier for its grid, so each of those is a
// launch of its own. The new plate goes to a second buffer while the old one is still being read.
//
//   global   ordinary loads.
//   texture  fetches through a texture object, whose cache was made for reading neighbours.
//   tuned    several steps a launch, in registers and shared memory (tuned/heat.cuh).
//
// Each takes a 2-D grid that covers the plate. On today's GPUs ordinary loads go through the same
// cache as fetches, so the texture no longer gains anything (docs/bench.md).

#include "common/check.cuh"

__device__ inline float blend(float old, float left, float right, float above, float below) {
    return old + 0.25f * (left + right + above + below - 4.0f * old);
}

#include "tuned/heat.cuh"

// Where the plate ends, the cell stands in for its neighbour.
struct Cell {
    bool on_plate;
    unsigned index, left, right, above, below;
};

__device__ inline Cell own_cell(unsigned width, unsigned height) {
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned i = y * width + x;
    return {x < width && y < height, i, x > 0 ? i - 1 : i, x + 1 < width ? i + 1 : i,
            y > 0 ? i - width : i, y + 1 < height ? i + width : i};
}

// A source of 0 is no source.
extern "C" __global__ void heat_stamp(const float *sources, size_t sources_len, float *plate,
                                      size_t plate_len, unsigned width, unsigned height) {
    Cell cell = own_cell(width, height);
    if (cell.on_plate && sources[cell.index] != 0.0f) plate[cell.index] = sources[cell.index];
}

extern "C" __global__ void heat_global(const float *old, size_t old_len, float *next,
                                       size_t next_len, unsigned width, unsigned height) {
    Cell cell = own_cell(width, height);
    if (!cell.on_plate) return;
    next[cell.index] =
        blend(old[cell.index], old[cell.left], old[cell.right], old[cell.above], old[cell.below]);
}

extern "C" __global__ void heat_texture(cudaTextureObject_t old, float *next, size_t next_len,
                                        unsigned width, unsigned height) {
    Cell cell = own_cell(width, height);
    if (!cell.on_plate) return;
    next[cell.index] = blend(tex1Dfetch<float>(old, cell.index), tex1Dfetch<float>(old, cell.left),
                             tex1Dfetch<float>(old, cell.right), tex1Dfetch<float>(old, cell.above),
                             tex1Dfetch<float>(old, cell.below));
}

// From black through red and yellow to white, in 256 shades. The root brings out faint warmth.
extern "C" __global__ void heat_colour(const float *plate, size_t plate_len, uchar4 *pixels,
                                       size_t pixels_len, unsigned width, unsigned height) {
    Cell cell = own_cell(width, height);
    if (!cell.on_plate) return;
    int level = 3 * (int)(sqrtf(fmaxf(plate[cell.index], 0.0f)) * 255.0f);
    pixels[cell.index] = make_uchar4(min(level, 255), min(max(level - 255, 0), 255),
                                     min(max(level - 510, 0), 255), 255);
}

// A sanitizer or a profiler stops at every launch. For those, build with -DFRAMES=1.
#ifndef FRAMES
#define FRAMES SIZE(60, 1)
#endif

enum Variant { GLOBAL, TEXTURE, TUNED };
enum { SIDE = SIZE(1024, 256), CELLS = SIDE * SIDE, STEPS = SIZE(90, 12) };

static cudaError_t make_texture(cudaTextureObject_t *texture, float *plate) {
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = plate;
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
    resource.res.linear.sizeInBytes = CELLS * sizeof(float);
    return cudaCreateTextureObject(texture, &resource, &sampling, NULL);
}

static dim3 cores_over_plate(int columns) {
    return dim3(blocks_for(SIDE, CORE_WIDTH), blocks_for(SIDE, core_height(columns)));
}

// A launch lasts as long as its busiest multiprocessor works. So this gives the block of the tuned
// kernel that leaves that one the fewest cells, and of equals the smallest.
static dim3 block_for_device(unsigned multiprocessors) {
    unsigned best = 0, least = UINT32_MAX;
    for (unsigned columns = 4; columns <= 6; columns++) {
        dim3 cores = cores_over_plate(columns);
        unsigned work = blocks_for(cores.x * cores.y, multiprocessors) * columns;
        if (work < least) best = columns, least = work;
    }
    return dim3(WIDE, best);
}

// Runs every frame from a cold plate, and gives the last. Gives false after an error.
static bool simulate(Variant variant, const float *sources, float *plate, uchar4 *pixels) {
    float *dev_sources = NULL, *plates[2] = {NULL, NULL}, milliseconds = 0;
    uchar4 *dev_pixels = NULL;
    cudaTextureObject_t textures[2] = {0, 0};
    cudaEvent_t start = NULL, stop = NULL;
    dim3 block(16, 16), grid(blocks_for(SIDE, 16), blocks_for(SIDE, 16));
    dim3 columns, cores;
    int old = 0, multiprocessors = 0, tile_bytes = 0;
    bool done = false;

    CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    columns = block_for_device(multiprocessors);
    cores = cores_over_plate(columns.y);
    tile_bytes = columns.y * COLUMN * WIDE * sizeof(float);

    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaMalloc(&dev_sources, CELLS * sizeof(float)));
    CHECK(cudaMalloc(&dev_pixels, CELLS * sizeof(uchar4)));
    CHECK(cudaMemcpy(dev_sources, sources, CELLS * sizeof(float), cudaMemcpyHostToDevice));
    for (int i = 0; i < 2; i++) {
        CHECK(cudaMalloc(&plates[i], CELLS * sizeof(float)));
        CHECK(cudaMemset(plates[i], 0, CELLS * sizeof(float)));
        CHECK(make_texture(&textures[i], plates[i]));
    }

    CHECK(cudaEventRecord(start));
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int step = 0; step < STEPS; step += variant == TUNED ? STEPS_A_LAUNCH : 1) {
            float *from = plates[old], *to = plates[1 - old];
            if (variant == TUNED) {
                heat_tuned<<<cores, columns, tile_bytes>>>(dev_sources, CELLS, from, CELLS, to, CELLS, SIDE, SIDE);
            } else {
                heat_stamp<<<grid, block>>>(dev_sources, CELLS, from, CELLS, SIDE, SIDE);
                if (variant == GLOBAL) heat_global<<<grid, block>>>(from, CELLS, to, CELLS, SIDE, SIDE);
                else heat_texture<<<grid, block>>>(textures[old], to, CELLS, SIDE, SIDE);
            }
            old = 1 - old;
        }
        heat_colour<<<grid, block>>>(plates[old], CELLS, dev_pixels, CELLS, SIDE, SIDE);
        CHECK(cudaGetLastError());
    }
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    printf("%.3f ms a frame\n", milliseconds / FRAMES);

    CHECK(cudaMemcpy(plate, plates[old], CELLS * sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(pixels, dev_pixels, CELLS * sizeof(uchar4), cudaMemcpyDeviceToHost));
    done = true;

cleanup:
    for (int i = 0; i < 2; i++) {
        if (textures[i]) cudaDestroyTextureObject(textures[i]);
        cudaFree(plates[i]);
    }
    cudaFree(dev_pixels);
    cudaFree(dev_sources);
    if (stop) cudaEventDestroy(stop);
    if (start) cudaEventDestroy(start);
    return done;
}

// The same plate in doubles. A step leaves each cell the mean of its neighbours.
static const double *simulate_on_cpu(const float *sources) {
    static double plates[2][CELLS];
    // A test for each cell would triple the time, so the sources are listed once, and the two ends
    // of a row are done apart.
    static int stamps[CELLS];
    int stamp_count = 0;
    for (int i = 0; i < CELLS; i++)
        if (sources[i] != 0.0f) stamps[stamp_count++] = i;

    for (int step = 0; step < FRAMES * STEPS; step++) {
        double *old = plates[step % 2], *next = plates[1 - step % 2];
        for (int i = 0; i < stamp_count; i++) old[stamps[i]] = sources[stamps[i]];
        for (int y = 0, last = SIDE - 1; y < SIDE; y++) {
            const double *row = old + y * SIDE;
            const double *above = y > 0 ? row - SIDE : row, *below = y < last ? row + SIDE : row;
            double *out = next + y * SIDE;
            out[0] = (row[0] + row[1] + above[0] + below[0]) / 4;
            for (int x = 1; x < last; x++)
                out[x] = (row[x - 1] + row[x + 1] + above[x] + below[x]) / 4;
            out[last] = (row[last - 1] + row[last] + above[last] + below[last]) / 4;
        }
    }
    return plates[FRAMES * STEPS % 2];
}

// In 1,024ths of the plate's side.
static void rectangle(float *sources, int left, int top, int width, int height, float temperature) {
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            sources[y * SIDE / 1024 * SIDE + x * SIDE / 1024] = temperature;
}

int main(void) {
    static float sources[CELLS], plate[CELLS];
    static uchar4 pixels[CELLS];
    const char *names[] = {"global", "texture", "tuned"};
    rectangle(sources, 256, 320, 256, 256, 1.0f);
    rectangle(sources, 0, 832, 192, 192, 1.0f);
    rectangle(sources, 832, 192, 1, 1, 1.0f);
    rectangle(sources, 544, 256, 32, 256, 0.0001f);
    rectangle(sources, 384, 608, 1, 1, 0.0001f);
    printf("Working out %d steps on the CPU first, to check against.\n", FRAMES * STEPS);
    const double *expected = simulate_on_cpu(sources);
    // A step adds at most four roundings of 2^-24 to a cell's error, and never magnifies it.
    const double bound = 4.0 * FRAMES * STEPS / (1 << 24);

    bool ok = true;
    for (int variant = GLOBAL; variant <= TUNED; variant++) {
        bool right = simulate((Variant)variant, sources, plate, pixels);
        for (int i = 0; i < CELLS; i++) {
            int shade = (int)(sqrtf(fmaxf(plate[i], 0.0f)) * 255.0f);
            right &= fabs(plate[i] - expected[i]) <= bound;
            right &= pixels[i].x + pixels[i].y + pixels[i].z == 3 * shade;
        }
        ok &= report(names[variant], right);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
