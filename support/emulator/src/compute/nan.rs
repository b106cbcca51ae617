//! Which NaN a double-precision instruction gives. IEEE 754 leaves that open, and hosts differ.

const QUIET: u64 = 1 << 51;
/// The NaN of an operation such as 0 / 0.
const INVALID: u64 = 0xFFF8 << 48;

#[inline(always)]
pub fn is_nan(bits: u64) -> bool {
    f64::from_bits(bits).is_nan()
}

/// `result`, unless it is a NaN: then the first NaN among `operands`, made quiet.
#[inline(always)]
pub fn propagated<const N: usize>(result: u64, operands: [u64; N]) -> u64 {
    let mut nan = INVALID;
    for position in (0..N).rev() {
        if is_nan(operands[position]) {
            nan = operands[position] | QUIET;
        }
    }
    if is_nan(result) { nan } else { result }
}
