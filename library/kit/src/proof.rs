//! What the safe types ask the build to prove. These calls are notes for the linker, which refuses
//! a kernel if it cannot, and otherwise leaves no instruction of them. `docs/soundness.md` has the rules.

use cuda_std::gpu_only;

#[cfg(target_os = "cuda")]
unsafe extern "C" {
    safe fn __warpwise_same_array(address: usize);
    safe fn __warpwise_same_number(number: usize);
    safe fn __warpwise_whole_warp();
    safe fn __warpwise_one_per_warp(value: u32) -> u32;
    safe fn __warpwise_one_per_block(value: u32) -> u32;
}

/// All threads of the block are here, and all mean this array.
#[gpu_only]
#[inline(always)]
pub fn same_array<T>(cells: *const [T]) {
    __warpwise_same_array(cells.addr());
    __warpwise_same_array(cells.len());
}

/// All threads of the block are here, and all have this number.
#[gpu_only]
#[inline(always)]
pub fn same_number(number: usize) {
    __warpwise_same_number(number);
}

/// All lanes of the warp are here.
#[gpu_only]
#[inline(always)]
pub fn whole_warp() {
    __warpwise_whole_warp();
}

/// Tells the proof what it cannot see.
///
/// # Safety
/// All lanes of a warp that are here have the same `value`.
#[gpu_only]
#[inline(always)]
pub unsafe fn one_per_warp(value: u32) -> u32 {
    __warpwise_one_per_warp(value)
}

/// # Safety
/// All threads of a block have the same `value`.
#[gpu_only]
#[inline(always)]
pub unsafe fn one_per_block(value: u32) -> u32 {
    __warpwise_one_per_block(value)
}
