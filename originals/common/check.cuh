// What every original's host code shares: error checks, reporting and random numbers.
#pragma once

#include <cuda_runtime.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Every CUDA call returns a status. On an error, say where, and jump to the label `cleanup`, where
// the function frees what it has so far. In Rust this is `?`, and `Drop` does the freeing.
// C++ forbids jumping past an initialised variable, so the functions declare theirs first.
#define CHECK(call)                                                                             \
    do {                                                                                        \
        cudaError_t status_ = (call);                                                           \
        if (status_ != cudaSuccess) {                                                           \
            fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call,                       \
                    cudaGetErrorString(status_));                                               \
            goto cleanup;                                                                       \
        }                                                                                       \
    } while (0)

// The sizes are meant for a GPU. Build with -DQUICK for ones that suit an emulator or a sanitizer.
#ifdef QUICK
#define SIZE(full, quick) (quick)
#else
#define SIZE(full, quick) (full)
#endif

// Prints one line of the program's results, and passes `ok` on.
inline bool report(const char *variant, bool ok) {
    printf("%-20s %s\n", variant, ok ? "ok" : "WRONG");
    return ok;
}

// Zeroed host memory. These programs cannot go on without it.
inline void *host_alloc(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        fprintf(stderr, "out of host memory\n");
        exit(EXIT_FAILURE);
    }
    return memory;
}

// Rounds up: 20 elements in blocks of 32 need one block, not none.
inline unsigned blocks_for(size_t elements, unsigned threads) {
    return (unsigned)((elements + threads - 1) / threads);
}

// A number in [0, 1).
inline float random_unit(void) { return (rand() % 32768) / 32768.0f; }
