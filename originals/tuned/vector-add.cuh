// Adding is nothing beside moving the data, so this moves 16 bytes with each instruction.
// The last few elements, which fill no quad, go one by one.
#pragma once

#include "../common/grid.cuh"
#include "../common/quads.cuh"

// Any grid. A thread for every four elements is the fastest.
template <typename T> __device__ void tuned(const T *a, const T *b, T *c, size_t len) {
    // A quad must start at an address that divides by 16, in all three buffers at once.
    bool aligned = ((uintptr_t)a | (uintptr_t)b | (uintptr_t)c) % sizeof(Quad<T>) == 0;
    size_t quads = aligned ? len / 4 : 0;

    for (size_t i = global_id(); i < quads; i += grid_threads()) {
        Quad<T> p = ((const Quad<T> *)a)[i], q = ((const Quad<T> *)b)[i];
        for (int part = 0; part < 4; part++) p.parts[part] += q.parts[part];
        ((Quad<T> *)c)[i] = p;
    }
    for (size_t i = 4 * quads + global_id(); i < len; i += grid_threads()) c[i] = a[i] + b[i];
}
