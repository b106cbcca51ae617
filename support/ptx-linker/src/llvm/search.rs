//! Finds a shared LLVM that can read the bitcode of our Rust, and write PTX.

use std::ffi::c_uint;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use libloading::Library;

use super::library::load;

/// That of the one Rust that compiles kernels.
pub const MAJOR: c_uint = 22;

/// Names the library, or a folder that LLVM is installed in.
pub const VARIABLE: &str = "WARPWISE_LLVM";

/// Homebrew's, on either kind of Mac; Debian's and Fedora's; and that of LLVM's installer for Windows.
const USUAL_PLACES: [&str; 7] = [
    "/opt/homebrew/opt/llvm@22",
    "/opt/homebrew/opt/llvm",
    "/usr/local/opt/llvm@22",
    "/usr/local/opt/llvm",
    "/usr/lib/llvm-22",
    "/usr/lib64/llvm22",
    r"C:\Program Files\LLVM",
];

/// That of the toolchain at `sysroot`, or else the one that the user names, or else an installed one.
/// Only a named one that will not do is an error.
pub fn find(sysroot: &Path) -> Result<Option<PathBuf>> {
    if let Some(own) = library_in(sysroot) {
        return Ok(Some(own));
    }
    if let Some(named) = env::var_os(VARIABLE).filter(|named| !named.is_empty()) {
        return within(Path::new(&named))
            .map(Some)
            .with_context(|| format!("{VARIABLE} is of no use"));
    }
    let mut places: Vec<PathBuf> = USUAL_PLACES.map(PathBuf::from).into();
    if cfg!(windows) {
        places.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    }
    Ok(places.iter().find_map(|place: &PathBuf| within(place).ok()))
}

/// The library that is at `place` or installed there, if it is the right one.
pub fn within(place: &Path) -> Result<PathBuf> {
    let path: Option<PathBuf> = place
        .is_file()
        .then(|| place.to_owned())
        .or_else(|| library_in(place));
    let path: PathBuf =
        path.with_context(|| format!("there is no shared LLVM in {}", place.display()))?;
    // The linker runs in another folder.
    let path: PathBuf = std::path::absolute(path)?;
    examine(&path).with_context(|| path.display().to_string())?;
    Ok(path)
}

fn library_in(folder: &Path) -> Option<PathBuf> {
    let folders: [PathBuf; 4] = ["", "lib", "lib64", "bin"].map(|inner: &str| folder.join(inner));
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let libraries = entries
        .map(|entry| entry.path())
        .filter(|path: &PathBuf| is_whole_llvm(path));
    // Beside the library may lie a short linker script with a similar name.
    libraries.max_by_key(|path: &PathBuf| path.metadata().map_or(0, |file| file.len()))
}

/// Such as `libLLVM.so.22.1` or `libLLVM-22.dylib`, but not a part such as `libLLVMCore.a`.
fn is_whole_llvm(path: &Path) -> bool {
    let name: String = path.file_name().unwrap_or_default().display().to_string();
    name == "LLVM-C.dll"
        || name
            .strip_prefix("libLLVM")
            .is_some_and(|rest: &str| rest.starts_with(['.', '-']))
}

fn examine(path: &Path) -> Result<()> {
    type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
    // LLVM does not expect to be unloaded.
    let library: ManuallyDrop<Library> = ManuallyDrop::new(load(path)?);
    let [mut major, mut minor, mut patch]: [c_uint; 3] = [0; 3];
    // SAFETY: this is its type in every LLVM that has it, and the other symbol is only looked up.
    let writes_ptx: bool = unsafe {
        let get_version = library.get::<GetVersion>("LLVMGetVersion");
        get_version
            .ok()
            .context("it is no LLVM, or a very old one")?(
            &mut major, &mut minor, &mut patch
        );
        library
            .get::<*const ()>("LLVMInitializeNVPTXTarget")
            .is_ok()
    };
    ensure!(
        major == MAJOR,
        "it is LLVM {major}.{minor}.{patch}, and kernels need {MAJOR}"
    );
    ensure!(writes_ptx, "this LLVM was built without the NVPTX target");
    Ok(())
}
