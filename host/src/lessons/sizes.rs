//! Sizes that are too much for the emulator, or for `bench`.

use super::prelude::*;

/// `full` on a GPU. The emulator cuts that down to `emulated`, and its tools to `checked`.
pub fn cut_down<T>(lab: &Lab, full: T, emulated: T, checked: T) -> T {
    match lab.gpu.is_emulated() {
        true => lab.sized(emulated, checked),
        false => full,
    }
}

/// `--size`, or else `cut_down`, with a note if that is less than `full`.
pub fn size_or(lab: &Lab, full: usize, emulated: usize, checked: usize) -> usize {
    lab.settings.size().unwrap_or_else(|| {
        let size: usize = cut_down(lab, full, emulated, checked);
        lab.note_if_cut_down(size < full, &format!("--size {full}"));
        size
    })
}

/// `bench` checks every result, which takes far longer than making it. So at such a size it leaves out
/// the slow rungs.
pub fn is_long(lab: &Lab, elements: usize) -> bool {
    lab.is_bench() && elements > 1 << 24
}
