// Running sums: `sums[i]` is `values[0] + ... + values[i]`.
//
//   doubling        each cell adds the one 1 to its left, then 2, then 4.
//   work-efficient  up a tree and down again, with far fewer additions.
//   shuffle         doubling between the registers of a warp, then across warps (common/scans.cuh).
//   multi-block     one launch sums each tile, one scans those sums, and one scans each tile.
//   tuned           one launch, in which a block looks back at the tiles before it (tuned/scan.cuh).
//
// The first three are one block, which scans a tile at a time and carries the sum so far.

#include "common/check.cuh"
#include "common/scans.cuh"
#include "tuned/scan.cuh"

// The values that a block scans at a time, with a thread for each.
enum { TILE = 1024 };

// A thread past the end still takes part, with a value that changes no sum.
__device__ unsigned value_at(size_t i, const unsigned *values, size_t len) {
    return i < len ? values[i] : 0;
}

extern "C" __global__ void scan_doubling(const unsigned *values, size_t len, unsigned *sums,
                                         size_t sums_len) {
    __shared__ unsigned cells[TILE];
    unsigned me = threadIdx.x, carry = 0;
    for (size_t first = 0; first < len; first += TILE) {
        __syncthreads();
        cells[me] = value_at(first + me, values, len);
        for (unsigned distance = 1; distance < TILE; distance *= 2) {
            __syncthreads();
            unsigned left = me >= distance ? cells[me - distance] : 0;
            __syncthreads();
            cells[me] += left;
        }

        __syncthreads();
        if (first + me < len) sums[first + me] = carry + cells[me];
        carry += cells[TILE - 1];
    }
}

// Leaves in each cell the sum of those before it, plus `carry`.
__device__ void up_and_down(unsigned *cells, unsigned carry) {
    // Up: the last cell of each span gets the span's sum.
    for (unsigned half = 1; half < TILE; half *= 2) {
        __syncthreads();
        unsigned last = (threadIdx.x + 1) * 2 * half - 1;
        if (last < TILE) cells[last] += cells[last - half];
    }
    // Down: the last cell of each span has the sum before the span, and tells both halves theirs.
    for (unsigned half = TILE / 2; half > 0; half /= 2) {
        __syncthreads();
        unsigned last = (threadIdx.x + 1) * 2 * half - 1;
        if (last < TILE) {
            unsigned before = 2 * half == TILE ? carry : cells[last];
            cells[last] = before + cells[last - half];
            cells[last - half] = before;
        }
    }
}

extern "C" __global__ void scan_work_efficient(const unsigned *values, size_t len, unsigned *sums,
                                               size_t sums_len) {
    __shared__ unsigned cells[TILE];
    unsigned me = threadIdx.x, carry = 0;
    for (size_t first = 0; first < len; first += TILE) {
        unsigned value = value_at(first + me, values, len);
        __syncthreads();
        cells[me] = value;
        up_and_down(cells, carry);

        __syncthreads();
        if (first + me < len) sums[first + me] = cells[me] + value;
        carry = cells[TILE - 1] + value_at(first + TILE - 1, values, len);
    }
}

extern "C" __global__ void scan_shuffle(const unsigned *values, size_t len, unsigned *sums,
                                        size_t sums_len) {
    unsigned me = threadIdx.x, carry = 0;
    for (size_t first = 0; first < len; first += TILE) {
        unsigned value = value_at(first + me, values, len);
        __syncthreads();
        Scanned<unsigned> scanned = block_scan<TILE>(value);
        if (first + me < len) sums[first + me] = carry + scanned.before + value;
        carry += scanned.total;
    }
}

// The first launch of multi-block. The second is `scan_shuffle`, from `totals` to `ends`.
extern "C" __global__ void scan_tile_totals(const unsigned *values, size_t len, unsigned *totals,
                                            size_t totals_len) {
    Scanned<unsigned> scanned = block_scan<TILE>(value_at(global_id(), values, len));
    if (threadIdx.x == 0) totals[blockIdx.x] = scanned.total;
}

// The third launch. `ends` has the running sum at the end of each tile.
extern "C" __global__ void scan_multi_block(const unsigned *values, size_t len, const unsigned *ends,
                                            size_t ends_len, unsigned *sums, size_t sums_len) {
    unsigned carry = start_of(blockIdx.x, ends);
    unsigned value = value_at(global_id(), values, len);
    Scanned<unsigned> scanned = block_scan<TILE>(value);
    if (global_id() < len) sums[global_id()] = carry + scanned.before + value;
}

extern "C" __global__ void __launch_bounds__(SCAN_THREADS, SCAN_RESIDENT)
    scan_u32_tuned(const unsigned *__restrict__ values, size_t len, unsigned *sums, size_t sums_len,
                   Note *board, size_t board_len) {
    scan_tile(values, len, sums, sums_len, board);
}

extern "C" __global__ void __launch_bounds__(SCAN_THREADS, SCAN_RESIDENT)
    scan_f32_tuned(const float *__restrict__ values, size_t len, float *sums, size_t sums_len,
                   Note *board, size_t board_len) {
    scan_tile(values, len, sums, sums_len, board);
}

// Primes, so that the last tile is not whole.
enum { N = SIZE(4194301, 20011), TILES = (N + TILE - 1) / TILE };
enum Rung { DOUBLING, WORK_EFFICIENT, SHUFFLE, MULTI_BLOCK, TUNED, FLOATS };

// For FLOATS, both arrays hold floats.
static bool scan(Rung rung, const void *host_values, void *host_sums) {
    unsigned *values = NULL, *sums = NULL, *totals = NULL, *ends = NULL;
    Note *board = NULL;
    bool ok = false;

    CHECK(cudaMalloc(&values, N * sizeof(unsigned)));
    CHECK(cudaMalloc(&sums, N * sizeof(unsigned)));
    CHECK(cudaMalloc(&totals, TILES * sizeof(unsigned)));
    CHECK(cudaMalloc(&ends, TILES * sizeof(unsigned)));
    CHECK(cudaMalloc(&board, board_words(blocks_for(N, SCAN_TILE)) * sizeof(Note)));
    CHECK(cudaMemcpy(values, host_values, N * sizeof(unsigned), cudaMemcpyHostToDevice));
    // Or the last rung's answer could pass for this one's.
    CHECK(cudaMemset(sums, 0xff, N * sizeof(unsigned)));

    if (rung == DOUBLING) scan_doubling<<<1, TILE>>>(values, N, sums, N);
    if (rung == WORK_EFFICIENT) scan_work_efficient<<<1, TILE>>>(values, N, sums, N);
    if (rung == SHUFFLE) scan_shuffle<<<1, TILE>>>(values, N, sums, N);
    if (rung == MULTI_BLOCK) {
        scan_tile_totals<<<TILES, TILE>>>(values, N, totals, TILES);
        scan_shuffle<<<1, TILE>>>(totals, TILES, ends, TILES);
        scan_multi_block<<<TILES, TILE>>>(values, N, ends, TILES, sums, N);
    }
    if (rung == TUNED) CHECK(launch_scan(scan_u32_tuned, values, N, sums, board));
    if (rung == FLOATS) CHECK(launch_scan(scan_f32_tuned, (float *)values, N, (float *)sums, board));
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(host_sums, sums, N * sizeof(unsigned), cudaMemcpyDeviceToHost));
    ok = true;

cleanup:
    cudaFree(board);
    cudaFree(ends);
    cudaFree(totals);
    cudaFree(sums);
    cudaFree(values);
    return ok;
}

static bool floats_are_near(void) {
    static float values[N], sums[N];
    for (float &value : values) value = random_unit();
    // A value is rounded once for each tile at most, and fewer than 64 times besides.
    double exact = 0.0, error = (blocks_for(N, SCAN_TILE) + 65.0) / (1 << 24);
    bool ok = scan(FLOATS, values, sums);
    for (int i = 0; i < N; i++) {
        exact += values[i];
        ok &= fabs(sums[i] - exact) <= exact * error;
    }
    return ok;
}

int main(void) {
    static unsigned values[N], expected[N], sums[N];
    unsigned sum = 0;
    for (int i = 0; i < N; i++) expected[i] = sum += values[i] = rand() % 10;

    const char *names[] = {"doubling", "work-efficient", "shuffle", "multi-block", "tuned"};
    bool ok = true;
    for (int i = DOUBLING; i <= TUNED; i++)
        ok &= report(names[i], scan((Rung)i, values, sums) && !memcmp(sums, expected, sizeof sums));
    ok &= report("tuned, on floats", floats_are_near());
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
