// Atomics, fences and volatiles. Those with `@` marks are wrong, or worth a note.

extern "C" __global__ void fenced_increment(volatile unsigned *count) {
    __threadfence();
    *count += 1; // @increment
}

extern "C" __global__ void lock_ignored(unsigned *total, unsigned *lock) {
    atomicCAS(lock, 0, 1);
    __threadfence();
    *total += 1; // @ignored
    __threadfence();
    atomicExch(lock, 0);
}

extern "C" __global__ void lock_tried_once(unsigned *total, unsigned *lock) {
    if (atomicCAS(lock, 0, 1) != 0) atomicAdd(&lock[1], 1);
    __threadfence();
    *total += 1; // @tried-once
    __threadfence();
    atomicExch(lock, 0);
}

extern "C" __global__ void reader_without_fence(unsigned *out, unsigned *data, unsigned *flag) {
    if (blockIdx.x == 0) {
        *data = 7; // @signalled
        __threadfence();
        atomicExch(flag, 1);
    } else {
        while (atomicAdd(flag, 0) == 0) {}
        *out = *data + 1; // @trusted
    }
}

extern "C" __global__ void all_say_changed(unsigned *changed) {
    *changed = 1; // @changed
}

extern "C" __global__ void four_threads_no_barrier(unsigned *out) {
    __shared__ unsigned cells[4];
    cells[threadIdx.x] = threadIdx.x;          // @write-four
    out[threadIdx.x] = cells[3 - threadIdx.x]; // @read-four
}

// The rest have no twins.

extern "C" __global__ void read_only_after_write(unsigned *out, unsigned *data) {
    data[threadIdx.x] = 1; // @before-ldg
    __syncthreads();
    out[threadIdx.x] = __ldg(&data[31 - threadIdx.x]); // @ldg
}

extern "C" __global__ void block_atomic_across_blocks(unsigned *total) {
    atomicAdd_block(total, 1); // @block-atomic
}

extern "C" __global__ void halve(float *values) {
    values[threadIdx.x] /= 2; // @halve
}
