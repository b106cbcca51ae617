use super::prelude::*;

/// `--size`, or else `full`. The emulator cuts that down to `emulated`, and its tools to `checked`.
pub fn size_or(lab: &Lab, full: usize, emulated: usize, checked: usize) -> usize {
    lab.settings.size().unwrap_or_else(|| {
        let plain: usize = if lab.gpu.is_emulated() {
            emulated
        } else {
            full
        };
        let size: usize = lab.sized(plain, checked);
        lab.note_if_cut_down(size < full, &format!("--size {full}"));
        size
    })
}
