use core::slice;

use glam::Vec4;

/// The front of `values` as vectors of four, which a thread loads with one instruction each.
/// Such a load needs an address that divides by 16: from any other, this is empty.
pub fn quads(values: &[f32]) -> &[Vec4] {
    let first = values.as_ptr().cast::<Vec4>();
    let len = if first.is_aligned() {
        values.len() / 4
    } else {
        0
    };
    // Rounding changes only an address that is not used. Choosing between two would cost registers.
    let first = first.map_addr(|address| (address + 15) & !15);
    // SAFETY: `first` is aligned, and four floats in a row are a `Vec4`.
    unsafe { slice::from_raw_parts(first, len) }
}

/// As much as one instruction can move, of any numbers. Its address must divide by 16.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Quad<T>(pub [T; 4]);
