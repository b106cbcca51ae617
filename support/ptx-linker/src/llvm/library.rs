//! Opens a shared LLVM at run time and calls into it.

use std::ffi::{CStr, CString, c_char};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::{process, ptr};

use anyhow::{Context, Result};
use libloading::Library;
use llvm_sys::error_handling::LLVMInstallFatalErrorHandler;
use llvm_sys::support::LLVMParseCommandLineOptions;
use llvm_sys::target::*;

static LIBRARY: OnceLock<Library> = OnceLock::new();

/// Calls a function of the opened library, with the signature that `llvm-sys` declares for it.
macro_rules! llvm {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        use $crate::llvm::library::{look_up, signature_of};
        static ADDRESS: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
        // In a constant, so that the declaration is never linked.
        let signature = const {
            signature_of::<unsafe extern "C" fn($(llvm!(@type_of $argument)),*) -> _>($name)
        };
        look_up(signature, stringify!($name), &ADDRESS)($($argument),*)
    }};
    (@type_of $argument:expr) => { _ };
}
pub(super) use llvm;

pub const fn signature_of<F: Copy>(_: F) -> PhantomData<F> {
    PhantomData
}

/// # Safety
/// `F` must be the function pointer type of the symbol `name`.
pub unsafe fn look_up<F: Copy>(_: PhantomData<F>, name: &str, address: &OnceLock<usize>) -> F {
    let address = address.get_or_init(|| {
        let library = LIBRARY
            .get()
            .expect("a context exists only once LLVM is open");
        // SAFETY: the symbol is read as a bare address.
        let symbol = unsafe { library.get::<*const ()>(name) };
        symbol
            .expect("llvm-sys matches the tested compiler's LLVM")
            .expose_provenance()
    });
    // SAFETY: the caller vouches for the type, and the library is never closed.
    unsafe { std::mem::transmute_copy(&ptr::with_exposed_provenance::<()>(*address)) }
}

/// Opens LLVM and sets its command-line `flags`, unless this process has done so.
pub fn open(path: &Path, flags: &[&str]) -> Result<()> {
    static OPENING: Mutex<()> = Mutex::new(());
    let _opening = OPENING.lock();
    if LIBRARY.get().is_some() {
        return Ok(());
    }
    let library: Library = load(path).with_context(|| path.display().to_string())?;
    LIBRARY.get_or_init(|| library);

    let flags = ["ptx-linker"]
        .iter()
        .chain(flags)
        .map(|&flag| CString::new(flag));
    let flags = flags.collect::<Result<Vec<_>, _>>()?;
    let pointers: Vec<_> = flags.iter().map(|flag| flag.as_ptr()).collect();
    // SAFETY: the lock keeps other threads out of LLVM, and `pointers` holds live C strings.
    unsafe {
        llvm!(LLVMInitializeNVPTXTargetInfo());
        llvm!(LLVMInitializeNVPTXTarget());
        llvm!(LLVMInitializeNVPTXTargetMC());
        llvm!(LLVMInitializeNVPTXAsmPrinter());
        llvm!(LLVMInstallFatalErrorHandler(Some(exit_with_reason)));
        llvm!(LLVMParseCommandLineOptions(
            pointers.len() as _,
            pointers.as_ptr(),
            c"".as_ptr()
        ));
    }
    Ok(())
}

pub fn load(path: &Path) -> Result<Library> {
    // SAFETY: it is an LLVM, whose initialisers only set up LLVM.
    let library: Result<Library, libloading::Error> = unsafe {
        cfg_select! {
            // So that it finds the libraries that lie beside it.
            windows => {{
                use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
                Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH).map(Into::into)
            }}
            _ => Library::new(path),
        }
    };
    library.context("cannot load it")
}

/// Without a handler LLVM aborts, and asks for a bug report.
extern "C" fn exit_with_reason(reason: *const c_char) {
    // SAFETY: LLVM passes a C string that outlives the call.
    let reason = unsafe { CStr::from_ptr(reason) };
    eprintln!(
        "error: LLVM cannot express this in PTX: {}",
        reason.to_string_lossy()
    );
    process::exit(1);
}
