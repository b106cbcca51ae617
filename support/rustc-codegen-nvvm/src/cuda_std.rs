//! The edits that `cuda_std` 0.2.2 needs on the GPU. They are made in a copy, in the build folder.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// In `file`, `old` occurs exactly `times` times, and each becomes `new`.
struct Edit {
    file: &'static str,
    old: &'static str,
    new: &'static str,
    times: usize,
}

const fn edit(file: &'static str, old: &'static str, new: &'static str) -> Edit {
    Edit {
        file,
        old,
        new,
        times: 1,
    }
}

impl Edit {
    const fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }

    fn apply(&self, source: &str) -> Result<String> {
        let (
            found,
            Self {
                file, old, times, ..
            },
        ) = (source.matches(self.old).count(), self);
        ensure!(
            found == *times,
            "cuda_std's {file} has {old:?} {found} times, not {times}: depend on `cuda_std = \"=0.2.2\"`"
        );
        Ok(source.replace(self.old, self.new))
    }
}

/// Without these it does not compile: the features that it uses have left Rust.
const TO_COMPILE: &[Edit] = &[
    edit("lib.rs", "        register_attr,\n", ""),
    edit("lib.rs", "        asm,\n", ""),
    edit("lib.rs", ",\n    register_attr(nvvm_internal)", ""),
    edit(
        "lib.rs",
        "extern crate alloc;",
        "extern crate alloc; macro_rules! asm { ($($all:tt)*) => { ::core::arch::asm!($($all)*) } }",
    ),
    // The linker knows this static by its name.
    edit("shared.rs", "#[nvvm_internal(addrspace(3))]", ""),
];

/// Without these it gives wrong results.
const TO_BE_RIGHT: &[Edit] = &[
    edit(
        "float.rs",
        "fn log2(self) -> f32 {\n        f32_intrinsic!(self, log10())",
        "fn log2(self) -> f32 {\n        f32_intrinsic!(self, log2())",
    ),
    edit(
        "float.rs",
        "fn log2(self) -> f64 {\n        f64_intrinsic!(self, log10())",
        "fn log2(self) -> f64 {\n        f64_intrinsic!(self, log2())",
    ),
    // The finished text becomes the format of a `printf`. A vector that grows a byte at a time is
    // full whenever it moves, so compute-sanitizer sees no copy of unwritten bytes.
    edit(
        "io.rs",
        r#"::alloc::format!("{}\0", msg)"#,
        "msg.bytes().flat_map(|byte| ::core::iter::repeat_n(byte, 1 + usize::from(byte == b'%')))\
            .chain([0]).collect::<::alloc::vec::Vec<u8>>()",
    ),
    // `malloc` aligns to 16 bytes, whatever is asked. Refusing more ends the kernel.
    edit(
        "mem.rs",
        "malloc(layout.size()) as *mut u8",
        "if layout.align() > 16 { ::core::ptr::null_mut() } else { malloc(layout.size()) as *mut u8 }",
    ),
    edit(
        "atomic.rs",
        "SystemAtomicF32, 4, device",
        "SystemAtomicF32, 4, system",
    ),
    edit(
        "atomic.rs",
        "SystemAtomicF64, 8, device",
        "SystemAtomicF64, 8, system",
    ),
    edit(
        ATOMICS,
        "fence_acqrel_block() {\n    asm!(\"fence.acq_rel.sys",
        "fence_acqrel_block() {\n    asm!(\"fence.acq_rel.cta",
    ),
    // A failed assertion passes C strings.
    edit("io.rs", r#"\nright: {:?}","#, r#"\nright: {:?}\0","#).times(2),
    edit(
        "io.rs",
        r#"file!().as_ptr(), line!(), "".as_ptr()"#,
        r#"concat!(file!(), "\0").as_ptr(), line!(), "\0".as_ptr()"#,
    )
    .times(2),
];

/// Without these its inline assembly is not PTX.
const TO_BE_PTX: &[Edit] = &[
    edit("warp.rs", "%laneid\"", "%laneid;\""),
    edit("mem.rs", "_smem_size\"", "_smem_size;\"").times(2),
    edit("misc.rs", "%clock64\"", "%clock64;\""),
    edit("misc.rs", "\"brkpt\"", "\"brkpt;\""),
    edit("thread.rs", "\"nanosleep {}\"", "\"nanosleep.u32 {};\""),
    edit("ptr.rs", ".u64 {}, {}\"", ".u64 {}, {};\"").times(8),
    // A predicate cannot outlive one `asm!`, so the test and its use become one.
    edit("ptr.rs", "asm!(\".reg .pred p;\");", ""),
    edit("ptr.rs", "asm!(\"selp.u32 {}, 1, 0, p;\", out(reg32) ret);", ""),
    edit("ptr.rs", "\"isspacep.", "\"{{ .reg .pred p; isspacep.").times(4),
    edit(
        "ptr.rs",
        " p, {}\", in(reg64) ptr)",
        " p, {}; selp.u32 {}, 1, 0, p; }}\", in(reg64) ptr, out(reg32) ret)",
    )
    .times(4),
    edit(ATOMICS, "fence.sc.gl;", "fence.sc.gpu;"),
    edit(ATOMICS, "fence.acq_rel.gl;", "fence.acq_rel.gpu;"),
    edit(ATOMICS, "load_scope!($ordering, $scope)", "load_scope!($ordering, $scope_asm)").times(2),
    edit(
        ATOMICS,
        "macro_rules! ordering {",
        "macro_rules! ordering { (acqrel) => { \"acq_rel.\" };",
    ),
    // Bitwise atomics take a width, not a type.
    edit(
        ATOMICS,
        "macro_rules! ptx_type {",
        "macro_rules! ptx_type {
            (add $ty:ident $width:tt) => { ptx_type!($ty) };
            (min $ty:ident $width:tt) => { ptx_type!($ty) };
            (max $ty:ident $width:tt) => { ptx_type!($ty) };
            ($bitwise:ident $ty:ident $width:tt) => { concat!(\"b\", $width) };",
    ),
    edit(
        ATOMICS,
        "stringify!($op),\n                            \".\",\n                            ptx_type!($type),\n                            \" {}, [{}], ",
        "stringify!($op), \".\", ptx_type!($op $type $width), \" {}, [{}], ",
    )
    .times(2),
];

const ATOMICS: &str = "atomic/intrinsics.rs";

/// Copies the sources around `crate_root` into `out`, with the edits, and returns the copy's root.
pub fn edited_copy(crate_root: &Path, out: &Path) -> Result<PathBuf> {
    let copy = out.join("cuda_std-edited");
    copy_folder(
        crate_root.parent().context("cuda_std has no folder")?,
        &copy,
        Path::new(""),
    )?;
    Ok(copy.join("lib.rs"))
}

fn copy_folder(from: &Path, to: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(to.join(folder))?;
    for entry in fs::read_dir(from.join(folder))? {
        let entry = entry?;
        let file = folder.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(from, to, &file)?;
            continue;
        }
        let mut source = fs::read_to_string(entry.path())?.replace("\r\n", "\n");
        let edits = [TO_COMPILE, TO_BE_RIGHT, TO_BE_PTX].into_iter().flatten();
        for edit in edits.filter(|edit| file == Path::new(edit.file)) {
            source = edit.apply(&source)?;
        }
        let mut copy = File::create(to.join(file))?;
        copy.write_all(source.as_bytes())?;
        // Cargo would compile again and again a source that is newer than the start of its build.
        copy.set_modified(entry.metadata()?.modified()?)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_refuses_a_source_that_it_was_not_written_for() {
        let edit = edit("lib.rs", "old", "new");
        assert_eq!(edit.apply("the old line").unwrap(), "the new line");
        for source in ["nothing", "old and old"] {
            assert!(
                edit.apply(source)
                    .unwrap_err()
                    .to_string()
                    .contains("=0.2.2")
            );
        }
    }
}
