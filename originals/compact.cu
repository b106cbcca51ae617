// Keeping some values, here the odd ones, and packing them together at the front of `kept`.
//
//   atomic  each kept value takes the next free place from a counter. Their order is lost.
//   warp    a warp votes, and takes all its places with one atomic.
//   scan    a value's place is the number of kept values before it. The order is kept.
//   tuned   the same in one launch, which looks back (tuned/compact.cuh).

#include <algorithm>

#include "common/check.cuh"
#include "common/scans.cuh"
#include "tuned/compact.cuh"
#include "tuned/scan.cuh"

enum { THREADS = 256 };

__device__ unsigned own_value(const unsigned *values, size_t len) {
    return global_id() < len ? values[global_id()] : NOT_KEPT;
}

// `count` starts at 0.
extern "C" __global__ void compact_atomic(const unsigned *values, size_t len, unsigned *kept,
                                          size_t kept_len, unsigned *count) {
    unsigned value = own_value(values, len);
    if (is_kept(value)) {
        unsigned place = atomicAdd(count, 1);
        kept[place] = value;
    }
}

// `count` starts at 0. Blocks are whole warps.
extern "C" __global__ void compact_warp(const unsigned *values, size_t len, unsigned *kept,
                                        size_t kept_len, unsigned *count) {
    unsigned value = own_value(values, len);
    unsigned votes = __ballot_sync(ALL_LANES, is_kept(value));
    unsigned first = 0;
    if (threadIdx.x % LANES == 0 && votes != 0) first = atomicAdd(count, __popc(votes));
    unsigned place = __shfl_sync(ALL_LANES, first, 0) + votes_before(votes);
    if (is_kept(value)) kept[place] = value;
}

// The first launch of scan: how many values each block will keep.
extern "C" __global__ void compact_counts(const unsigned *values, size_t len, unsigned *counts,
                                          size_t counts_len) {
    Scanned<unsigned> scanned = block_scan<THREADS>(is_kept(own_value(values, len)));
    if (threadIdx.x == 0) counts[blockIdx.x] = scanned.total;
}

// The second launch is the tuned scan: where the values of each block end.
extern "C" __global__ void __launch_bounds__(SCAN_THREADS, SCAN_RESIDENT)
    compact_ends(const unsigned *__restrict__ counts, size_t len, unsigned *ends, size_t ends_len,
                 Note *board, size_t board_len) {
    scan_tile(counts, len, ends, ends_len, board);
}

// The third launch. The last of `ends` is the number of kept values.
extern "C" __global__ void compact_scan(const unsigned *values, size_t len, const unsigned *ends,
                                        size_t ends_len, unsigned *kept, size_t kept_len) {
    unsigned first = start_of(blockIdx.x, ends);
    unsigned value = own_value(values, len);
    unsigned place = first + block_scan<THREADS>(is_kept(value)).before;
    if (is_kept(value)) kept[place] = value;
}

// Primes, so that the last block is not whole.
enum { N = SIZE(4194301, 20011), BLOCKS = (N + THREADS - 1) / THREADS, TILES = (N + TILE - 1) / TILE };
enum Rung { ATOMIC, WARP, SCAN, TUNED };

// Gives the number of kept values, or more than N after an error.
static unsigned compact(Rung rung, const unsigned *host_values, unsigned *host_kept) {
    unsigned *values = NULL, *kept = NULL, *count = NULL, *counts = NULL, *ends = NULL;
    Note *board = NULL;
    unsigned found = N + 1;

    CHECK(cudaMalloc(&values, N * sizeof(unsigned)));
    CHECK(cudaMalloc(&kept, N * sizeof(unsigned)));
    CHECK(cudaMalloc(&count, sizeof(unsigned)));
    CHECK(cudaMalloc(&counts, BLOCKS * sizeof(unsigned)));
    CHECK(cudaMalloc(&ends, BLOCKS * sizeof(unsigned)));
    CHECK(cudaMalloc(&board, board_words(TILES) * sizeof(Note)));
    CHECK(cudaMemcpy(values, host_values, N * sizeof(unsigned), cudaMemcpyHostToDevice));
    CHECK(cudaMemset(kept, 0, N * sizeof(unsigned)));
    CHECK(cudaMemset(count, 0, sizeof(unsigned)));

    if (rung == ATOMIC) compact_atomic<<<BLOCKS, THREADS>>>(values, N, kept, N, count);
    if (rung == WARP) compact_warp<<<BLOCKS, THREADS>>>(values, N, kept, N, count);
    if (rung == SCAN) {
        compact_counts<<<BLOCKS, THREADS>>>(values, N, counts, BLOCKS);
        CHECK(launch_scan(compact_ends, counts, BLOCKS, ends, board));
        compact_scan<<<BLOCKS, THREADS>>>(values, N, ends, BLOCKS, kept, N);
    }
    if (rung == TUNED) {
        CHECK(cudaMemset(board, 0, board_words(TILES) * sizeof(Note)));
        compact_tuned<<<TILES, TUNED_THREADS>>>(values, N, kept, N, count, board, board_words(TILES));
    }
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(host_kept, kept, N * sizeof(unsigned), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(&found, rung == SCAN ? &ends[BLOCKS - 1] : count, sizeof found,
                     cudaMemcpyDeviceToHost));

cleanup:
    cudaFree(board);
    cudaFree(ends);
    cudaFree(counts);
    cudaFree(count);
    cudaFree(kept);
    cudaFree(values);
    return found;
}

int main(void) {
    // The values rise, so sorting puts them back in their order.
    static unsigned values[N], expected[N], kept[N];
    unsigned count = 0;
    for (unsigned i = 0; i < N; i++) {
        values[i] = 2 * i + rand() % 2;
        if (is_kept(values[i])) expected[count++] = values[i];
    }

    const char *names[] = {"atomic", "warp", "scan", "tuned"};
    bool ok = true;
    for (int i = ATOMIC; i <= TUNED; i++) {
        bool is_counted = compact((Rung)i, values, kept) == count;
        if (i < SCAN) std::sort(kept, kept + count);
        ok &= report(names[i], is_counted && !memcmp(kept, expected, sizeof kept));
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
