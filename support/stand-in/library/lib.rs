//! The library that a program loads in place of NVIDIA's driver and runtime. It knows nothing of
//! CUDA but `<<<…>>>`: it sends each call's words to `warpwise`, which holds all the state. So whatever
//! becomes of the program, the report is safe.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod c;
mod errands;
mod link;
mod traps;
#[path = "../src/wire.rs"]
mod wire;

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use wire::{FRAMES, WORDS};

/// Being too large for registers, this lies where a caller puts its seventh word and those after.
#[repr(C)]
struct Spilled([u64; WORDS - 6]);

macro_rules! exports {
    ($($number:literal $name:ident)*) => {$(
        // A function with fewer arguments sends on words that nobody looks at.
        #[unsafe(no_mangle)]
        extern "C" fn $name(a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, rest: Spilled) -> u64 {
            forward($number, stringify!($name), [a, b, c, d, e, f], &rest)
        }
    )*};
}

include!(concat!(env!("OUT_DIR"), "/exports.rs"));

/// What stands between `<<<` and `>>>`, and the calls that are open there.
struct Configuration {
    sides: [[u32; 3]; 2],
    shared_bytes: u64,
    stream: u64,
    stack: [u64; FRAMES],
}

type Open = ManuallyDrop<RefCell<Vec<Configuration>>>;

thread_local! {
    /// A launch's arguments are worked out after its configuration, and may launch too.
    /// It is never dropped, since a program's own destructors may launch.
    static CONFIGURATIONS: Open =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
    /// The launch itself is made from a function that nvcc writes, at the kernel's own line.
    static LAUNCH_SITE: Cell<Option<[u64; FRAMES]>> = const { Cell::new(None) };
}

fn forward(function: u64, name: &str, registers: [u64; 6], rest: &Spilled) -> u64 {
    let mut words: [u64; WORDS] = [0; WORDS];
    words[..6].copy_from_slice(&registers);
    words[6..].copy_from_slice(&rest.0);
    let site: Option<[u64; FRAMES]> = LAUNCH_SITE.get().filter(|_| name.ends_with("LaunchKernel"));
    if site.is_some() {
        LAUNCH_SITE.set(None);
    }
    link::ask(function, words, site.unwrap_or_else(link::stack))
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Dim3([u32; 3]);

#[unsafe(no_mangle)]
extern "C" fn __cudaPushCallConfiguration(
    grid: Dim3,
    block: Dim3,
    shared_bytes: u64,
    stream: u64,
) -> u32 {
    let new: Configuration = Configuration {
        sides: [grid.0, block.0],
        shared_bytes,
        stream,
        stack: link::stack(),
    };
    CONFIGURATIONS.with(|all: &Open| all.borrow_mut().push(new));
    0
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPopCallConfiguration(
    grid: &mut Dim3,
    block: &mut Dim3,
    shared_bytes: &mut u64,
    stream: &mut u64,
) -> u32 {
    const MISSING_CONFIGURATION: u32 = 52;
    let Some(last) = CONFIGURATIONS.with(|all: &Open| all.borrow_mut().pop()) else {
        return MISSING_CONFIGURATION;
    };
    [grid.0, block.0] = last.sides;
    (*shared_bytes, *stream) = (last.shared_bytes, last.stream);
    LAUNCH_SITE.set(Some(last.stack));
    0
}
