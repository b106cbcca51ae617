// Sorting keys, from the smallest up. Each pass reads them `from` one buffer and writes them `to` another.
//
//   bitonic  a fixed network of comparisons, with a launch for each step.
//   split    32 passes. Each puts the keys in which one bit is 0 before those in which it is 1.
//   radix    4 passes, which each sort by one byte.
//   tuned    one launch a byte, which looks back (tuned/sort.cuh).
//
// The last three start with the lowest digit, and each pass keeps the order of keys whose digits are
// equal.

#include <algorithm>

#include "common/check.cuh"
#include "common/scans.cuh"
#include "tuned/scan.cuh"
#include "tuned/sort.cuh"

// A block of radix is a single warp, with RADIX_TILE keys.
enum { THREADS = 256, RADIX_TILE = 2048 };

__device__ unsigned key_at(size_t i, const unsigned *keys, size_t len) {
    return i < len ? keys[i] : PADDING;
}

// One step: each key meets the one whose index differs in the bits of `flip`, and the smaller goes left.
extern "C" __global__ void sort_bitonic(const unsigned *from, size_t len, unsigned *to, size_t to_len,
                                        unsigned flip) {
    size_t i = global_id(), partner = i ^ flip;
    unsigned mine = key_at(i, from, len), other = key_at(partner, from, len);
    if (i < len) to[i] = i < partner ? min(mine, other) : max(mine, other);
}

// The first launch of a pass of split: in how many of each block's keys this `bit` is 0.
extern "C" __global__ void sort_split_counts(const unsigned *from, size_t len, unsigned *counts,
                                             size_t counts_len, unsigned bit) {
    bool is_zero = (key_at(global_id(), from, len) >> bit & 1) == 0;
    Scanned<unsigned> zeros = block_scan<THREADS>(is_zero);
    if (threadIdx.x == 0) counts[blockIdx.x] = zeros.total;
}

// The second launch of a pass of split or radix is the tuned scan.
extern "C" __global__ void __launch_bounds__(SCAN_THREADS, SCAN_RESIDENT)
    sort_ends(const unsigned *__restrict__ counts, size_t len, unsigned *ends, size_t ends_len,
              Note *board, size_t board_len) {
    scan_tile(counts, len, ends, ends_len, board);
}

extern "C" __global__ void sort_split(const unsigned *from, size_t len, const unsigned *ends,
                                      size_t ends_len, unsigned *to, size_t to_len, unsigned bit) {
    unsigned first = start_of(blockIdx.x, ends), all_zeros = ends[ends_len - 1];
    unsigned key = key_at(global_id(), from, len);
    bool is_zero = (key >> bit & 1) == 0;

    unsigned zeros_before = first + block_scan<THREADS>(is_zero).before;
    unsigned ones_before = (unsigned)global_id() - zeros_before;
    unsigned place = is_zero ? zeros_before : all_zeros + ones_before;
    if (place < len) to[place] = key;
}

// The counts lie in the order in which their keys will: by digit, and within a digit by tile.
__device__ size_t own_count(unsigned digit) { return (size_t)digit * gridDim.x + blockIdx.x; }

// The first launch of a pass of radix: a histogram of each tile.
extern "C" __global__ void sort_radix_counts(const unsigned *__restrict__ from, size_t len,
                                             unsigned *counts, size_t counts_len, unsigned pass) {
    __shared__ unsigned bins[DIGITS];
    for (unsigned digit = threadIdx.x; digit < DIGITS; digit += LANES) bins[digit] = 0;
    __syncthreads();

    size_t first = (size_t)blockIdx.x * RADIX_TILE;
    unsigned present = part_len(len, first, RADIX_TILE);
#pragma unroll 8
    for (unsigned row = 0; row < RADIX_TILE / LANES; row++) {
        unsigned key = key_at(row * LANES + threadIdx.x, from + first, present);
        atomicAdd(&bins[byte_of(key, pass)], 1);
    }
    __syncthreads();

    for (unsigned digit = threadIdx.x; digit < DIGITS; digit += LANES)
        counts[own_count(digit)] = bins[digit];
}

// A warp goes through its tile in order, and has the next free place for each digit.
extern "C" __global__ void sort_radix(const unsigned *__restrict__ from, size_t len,
                                      const unsigned *ends, size_t ends_len, unsigned *to,
                                      size_t to_len, unsigned pass) {
    __shared__ unsigned next[DIGITS];
    for (unsigned digit = threadIdx.x; digit < DIGITS; digit += LANES)
        next[digit] = start_of(own_count(digit), ends);
    __syncthreads();

    size_t first = (size_t)blockIdx.x * RADIX_TILE;
    unsigned present = part_len(len, first, RADIX_TILE);
#pragma unroll 4
    for (unsigned row = 0; row < RADIX_TILE / LANES; row++) {
        unsigned key = key_at(row * LANES + threadIdx.x, from + first, present);
        unsigned digit = byte_of(key, pass);
        // The first of the lanes with this digit takes places for them all.
        unsigned alike = __match_any_sync(ALL_LANES, digit), before = votes_before(alike), place = 0;
        if (before == 0) place = atomicAdd(&next[digit], __popc(alike));
        place = __shfl_sync(ALL_LANES, place, __ffs(alike) - 1) + before;
        if (place < len) to[place] = key;
    }
}

// Primes, so that no last tile is whole.
enum { N = SIZE(1048573, 8209), BLOCKS = (N + THREADS - 1) / THREADS, TILES = (N + TILE - 1) / TILE };
enum { RADIX_TILES = (N + RADIX_TILE - 1) / RADIX_TILE, COUNTS = DIGITS * RADIX_TILES };
enum { NOTES = (1 + TILES) * COLUMNS };
enum Rung { BITONIC, SPLIT, RADIX, TUNED };

// Sorts `keys` where they are.
static bool sort(Rung rung, unsigned *keys) {
    unsigned *from = NULL, *to = NULL, *counts = NULL, *ends = NULL, *board = NULL;
    Note *scan_board = NULL, *tickets = NULL;
    bool ok = false;

    CHECK(cudaMalloc(&from, N * sizeof(unsigned)));
    CHECK(cudaMalloc(&to, N * sizeof(unsigned)));
    CHECK(cudaMalloc(&counts, COUNTS * sizeof(unsigned)));
    CHECK(cudaMalloc(&ends, COUNTS * sizeof(unsigned)));
    CHECK(cudaMalloc(&scan_board, board_words(blocks_for(COUNTS, SCAN_TILE)) * sizeof(Note)));
    CHECK(cudaMalloc(&board, NOTES * sizeof(unsigned)));
    CHECK(cudaMalloc(&tickets, PASSES * sizeof(Note)));
    CHECK(cudaMemcpy(from, keys, N * sizeof(unsigned), cudaMemcpyHostToDevice));

    if (rung == BITONIC) {
        for (unsigned run = 1; run < N; run *= 2) {
            for (unsigned distance = run; distance > 0; distance /= 2) {
                unsigned flip = distance == run ? 2 * run - 1 : distance;
                sort_bitonic<<<BLOCKS, THREADS>>>(from, N, to, N, flip);
                std::swap(from, to);
            }
        }
    } else if (rung == SPLIT) {
        for (unsigned bit = 0; bit < 32; bit++) {
            sort_split_counts<<<BLOCKS, THREADS>>>(from, N, counts, BLOCKS, bit);
            CHECK(launch_scan(sort_ends, counts, BLOCKS, ends, scan_board));
            sort_split<<<BLOCKS, THREADS>>>(from, N, ends, BLOCKS, to, N, bit);
            std::swap(from, to);
        }
    } else if (rung == RADIX) {
        for (unsigned pass = 0; pass < PASSES; pass++) {
            sort_radix_counts<<<RADIX_TILES, LANES>>>(from, N, counts, COUNTS, pass);
            CHECK(launch_scan(sort_ends, counts, COUNTS, ends, scan_board));
            sort_radix<<<RADIX_TILES, LANES>>>(from, N, ends, COUNTS, to, N, pass);
            std::swap(from, to);
        }
    } else {
        CHECK(cudaMemset(board, 0, NOTES * sizeof(unsigned)));
        sort_census<<<TILES, DIGITS>>>(from, N, board, NOTES);
        sort_starts<<<PASSES, DIGITS>>>(board, NOTES, tickets, PASSES);
        for (unsigned pass = 0; pass < PASSES; pass++) {
            sort_tuned<<<TILES, DIGITS>>>(from, N, to, N, pass, board, NOTES, tickets);
            std::swap(from, to);
        }
    }
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(keys, from, N * sizeof(unsigned), cudaMemcpyDeviceToHost));
    ok = true;

cleanup:
    cudaFree(tickets);
    cudaFree(board);
    cudaFree(scan_board);
    cudaFree(ends);
    cudaFree(counts);
    cudaFree(to);
    cudaFree(from);
    return ok;
}

int main(void) {
    static unsigned keys[N], expected[N];
    const char *names[] = {"bitonic", "split", "radix", "tuned"};
    bool ok = true;
    for (int i = BITONIC; i <= TUNED; i++) {
        // `rand` may give as few as 15 bits.
        for (unsigned &key : keys) key = (unsigned)rand() << 20 ^ (unsigned)rand() << 10 ^ rand();
        memcpy(expected, keys, sizeof keys);
        std::sort(expected, expected + N);
        ok &= report(names[i], sort((Rung)i, keys) && !memcmp(keys, expected, sizeof keys));
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
