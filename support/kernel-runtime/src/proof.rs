//! The kit's notes for the linker's proof. After the proof they are inlined, and so vanish.

#[unsafe(no_mangle)]
extern "C" fn __warpwise_same_array(_: usize) {}

#[unsafe(no_mangle)]
extern "C" fn __warpwise_same_number(_: usize) {}

#[unsafe(no_mangle)]
extern "C" fn __warpwise_whole_warp() {}

#[unsafe(no_mangle)]
extern "C" fn __warpwise_one_per_warp(value: u32) -> u32 {
    value
}

#[unsafe(no_mangle)]
extern "C" fn __warpwise_one_per_block(value: u32) -> u32 {
    value
}
