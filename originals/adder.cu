// Adding two long binary numbers. Each bit needs the carry from the bit below, so this looks as if
// it could only be done in order.
//
//   ripple     in order, by one thread.
//   lookahead  four threads find the carries of four bits at once, group after group.
//   scan       all carries at once, in as many rounds as the length has binary digits.
//
// A number is one byte a bit, the lowest first. `sum` has one bit more than `a` and `b`.

#include "common/check.cuh"
#include "common/grid.cuh"

typedef unsigned char Bit;

#define GROUP 4
// A pair of bits sends up a carry of 0 (both are 0), of 1 (both are 1), or whatever it is given.
#define PASSES_ON 2

__device__ inline Bit effect(Bit a, Bit b) { return a == b ? a : PASSES_ON; }

// One thread.
extern "C" __global__ void adder_ripple(const Bit *__restrict__ a, size_t len,
                                        const Bit *__restrict__ b, size_t b_len, unsigned carry,
                                        Bit *sum, size_t sum_len) {
    for (size_t i = 0; i < len; i++) {
        unsigned total = a[i] + b[i] + carry;
        sum[i] = total & 1;
        carry = total >> 1;
    }
    sum[len] = carry;
}

// A carry is decided by the nearest bit below that does not merely pass one on.
__device__ inline Bit carry_into(unsigned bit, const Bit *effects, Bit carry) {
    for (unsigned below = 0; below < GROUP; below++)
        if (below < bit && effects[below] != PASSES_ON) carry = effects[below];
    return carry;
}

// One block of GROUP threads.
extern "C" __global__ void adder_lookahead(const Bit *__restrict__ a, size_t len,
                                           const Bit *__restrict__ b, size_t b_len,
                                           unsigned group_carry, Bit *sum, size_t sum_len) {
    __shared__ Bit effects[GROUP];
    unsigned me = threadIdx.x;

    for (size_t first = 0; first < len; first += GROUP) {
        size_t i = first + me;
        // Past the end, a pair that passes the carry on.
        Bit x = i < len ? a[i] : 0, y = i < len ? b[i] : 1;
        effects[me] = effect(x, y);
        __syncthreads();

        if (i < len) sum[i] = x ^ y ^ carry_into(me, effects, group_carry);
        group_carry = carry_into(GROUP, effects, group_carry);
        __syncthreads();
    }
    if (me == 0) sum[len] = group_carry;
}

// The scan's three kernels each take a thread for every bit of the sum. This one notes what comes
// into each bit from the one just below.
extern "C" __global__ void adder_scan_start(const Bit *a, size_t a_len, const Bit *b, size_t b_len,
                                            unsigned carry_in, Bit *carries, size_t carries_len) {
    size_t i = global_id();
    if (i < carries_len) carries[i] = i == 0 ? carry_in : effect(a[i - 1], b[i - 1]);
}

// Whoever is still undecided asks the bit `distance` below, which has looked as far again. So the
// distance can double with each round.
extern "C" __global__ void adder_scan_round(const Bit *carries, size_t len, size_t distance,
                                            Bit *next, size_t next_len) {
    size_t i = global_id();
    // Bit 0 is decided, so whoever has seen it is too: `i - distance` cannot be negative.
    if (i < len) next[i] = carries[i] == PASSES_ON ? carries[i - distance] : carries[i];
}

extern "C" __global__ void adder_scan_finish(const Bit *a, size_t len, const Bit *b, size_t b_len,
                                             const Bit *carries, size_t carries_len, Bit *sum,
                                             size_t sum_len) {
    size_t i = global_id();
    if (i < sum_len) sum[i] = (i < len ? a[i] ^ b[i] : 0) ^ carries[i];
}

enum Variant { RIPPLE, LOOKAHEAD, SCAN };
enum { MOST_BITS = 100000, THREADS = 256 };

// Gives false after an error.
static bool add(Variant variant, const Bit *a, const Bit *b, size_t n, unsigned carry, Bit *sum) {
    Bit *dev_a = NULL, *dev_b = NULL, *dev_sum = NULL, *carries[2] = {NULL, NULL};
    unsigned blocks = blocks_for(n + 1, THREADS), now = 0;
    bool done = false;

    CHECK(cudaMalloc(&dev_a, n));
    CHECK(cudaMalloc(&dev_b, n));
    CHECK(cudaMalloc(&dev_sum, n + 1));
    CHECK(cudaMemcpy(dev_a, a, n, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(dev_b, b, n, cudaMemcpyHostToDevice));

    switch (variant) {
    case RIPPLE: adder_ripple<<<1, 1>>>(dev_a, n, dev_b, n, carry, dev_sum, n + 1); break;
    case LOOKAHEAD: adder_lookahead<<<1, GROUP>>>(dev_a, n, dev_b, n, carry, dev_sum, n + 1); break;
    case SCAN:
        CHECK(cudaMalloc(&carries[0], n + 1));
        CHECK(cudaMalloc(&carries[1], n + 1));
        adder_scan_start<<<blocks, THREADS>>>(dev_a, n, dev_b, n, carry, carries[now], n + 1);
        for (size_t distance = 1; distance <= n; distance *= 2, now = 1 - now)
            adder_scan_round<<<blocks, THREADS>>>(carries[now], n + 1, distance, carries[1 - now], n + 1);
        adder_scan_finish<<<blocks, THREADS>>>(dev_a, n, dev_b, n, carries[now], n + 1, dev_sum, n + 1);
    }
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(sum, dev_sum, n + 1, cudaMemcpyDeviceToHost));
    done = true;

cleanup:
    cudaFree(carries[1]);
    cudaFree(carries[0]);
    cudaFree(dev_sum);
    cudaFree(dev_b);
    cudaFree(dev_a);
    return done;
}

// Up to 32 bits of a number, from bit `first` on.
static uint64_t digit(const Bit *number, size_t len, size_t first) {
    uint64_t value = 0;
    for (size_t i = first; i < len && i < first + 32; i++) value += (uint64_t)number[i] << (i - first);
    return value;
}

// Checks every variant against long addition in base 2^32.
static bool all_add(const Bit *a, const Bit *b, size_t n, unsigned carry) {
    static Bit sum[MOST_BITS + 1];
    const char *names[] = {"ripple", "lookahead", "scan"};
    bool ok = true;
    for (int variant = RIPPLE; variant <= SCAN; variant++) {
        bool right = add((Variant)variant, a, b, n, carry, sum);
        uint64_t column = carry;
        for (size_t first = 0; first <= n; first += 32, column >>= 32) {
            column += digit(a, n, first) + digit(b, n, first);
            right &= digit(sum, n + 1, first) == (uint32_t)column;
        }
        ok &= report(names[variant], right);
    }
    return ok;
}

int main(void) {
    static Bit a[MOST_BITS], b[MOST_BITS];
    for (int i = 0; i < MOST_BITS; i++) a[i] = random_unit() < 0.5f, b[i] = random_unit() < 0.5f;
    bool ok = all_add(a, b, 4, 1);
    ok &= all_add(a, b, 32, 1);
    ok &= all_add(a, b, MOST_BITS, 1);

    // All ones plus one: the carry must travel the whole way.
    for (int i = 0; i < MOST_BITS; i++) a[i] = 1, b[i] = i == 0;
    ok &= all_add(a, b, MOST_BITS, 0);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
