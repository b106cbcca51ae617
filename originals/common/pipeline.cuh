// The instructions that carry halves to the tensor cores of sm_80. They move chunks of 16 bytes,
// and name shared memory by an address of 32 bits.
#pragma once

#include <cuda_fp16.h>

#define CHUNK 8 // The halves in a chunk.

// Where the block's dynamic shared memory starts.
__device__ inline unsigned shared_start(void) {
    extern __shared__ uint4 chunks[];
    return (unsigned)__cvta_generic_to_shared(chunks);
}

// Starts to copy a chunk to shared memory, and goes on without it. Unless it `exists`, zeros arrive.
__device__ inline void start_copy(unsigned to, const __half *from, bool exists) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                 "r"(exists ? 16 : 0) : "memory");
}

// Makes one batch of the copies that this thread has started since the last.
__device__ inline void end_batch(void) { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits for all of this thread's batches but the LATEST.
template <int LATEST> __device__ inline void wait_for_all_but(void) {
    asm volatile("cp.async.wait_group %0;" ::"n"(LATEST) : "memory");
}

__device__ inline void write_chunk(unsigned to, const unsigned pairs[4]) {
    asm volatile("st.shared.v4.b32 [%0], {%1, %2, %3, %4};" ::"r"(to), "r"(pairs[0]), "r"(pairs[1]),
                 "r"(pairs[2]), "r"(pairs[3]) : "memory");
}

// Reads four squares of 8 by 8 halves. Each lane names one row, and gets its pair of each square:
// across it, or down it if it is TURNED. All 32 lanes must call it.
template <bool TURNED> __device__ inline uint4 read_squares(unsigned row) {
    uint4 pairs;
    if (TURNED)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pairs.x), "=r"(pairs.y), "=r"(pairs.z), "=r"(pairs.w) : "r"(row) : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pairs.x), "=r"(pairs.y), "=r"(pairs.z), "=r"(pairs.w) : "r"(row) : "memory");
    return pairs;
}

// As `mma`, with 16 terms for each sum. The second half of each fragment holds the later 8.
__device__ inline void mma_16(float sums[4], uint4 of_a, unsigned upper_of_b, unsigned lower_of_b) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(of_a.x), "r"(of_a.y), "r"(of_a.z), "r"(of_a.w), "r"(upper_of_b), "r"(lower_of_b));
}
