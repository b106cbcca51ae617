//! The macros of `warpwise_kit::prelude`, and the attribute that `cuda_std`'s expand to.

mod back_end;
mod data;
mod kernel;
mod print;

use proc_macro::TokenStream;
use syn::parse::{ParseStream, Parser};

/// Makes a function a kernel. On the host, the function of the same name launches it.
///
/// The launcher takes a `warpwise::Launch` and then an argument for each parameter. It is safe
/// unless the kernel is an `unsafe fn`, and refuses a launch that does not fit. For it, the crate
/// depends on `warpwise` when it is built for the host.
///
/// | parameter | the host passes | refused unless |
/// |---|---|---|
/// | a number, a `bool` or a struct of plain data | the value | |
/// | `&[T]` | `&buffer` | |
/// | `Matrix<T>` | `(&buffer, width, height)` | the buffer has that size |
/// | `Texels` | `&texture` | |
/// | `PerThread<T>` | `&mut buffer` | there is a thread for each element |
/// | `GridStride<T>` | `&mut buffer` | |
/// | `PerBlock<T>` | `&mut buffer` | it has one element a block |
/// | `PerPixel<T>`, `PerTile<T, W, H>` | `(&mut buffer, width, height)` | it has that size, and the grid covers it |
/// | `&[AtomicU32]`, and other atomics | `&mut buffer` | |
/// | `&mut [T]` | `&mut buffer` | the launch is one thread |
/// | `&[Slot<T>]`, which takes `unsafe` to use | `&mut buffer` | |
/// | `Shared<…>` | nothing | |
/// | `Warp` | nothing | blocks are whole warps |
///
/// `T` is plain data: a number, an array of plain data, or a `#[repr(C)]` struct that derives
/// `bytemuck::Pod` and [`DeviceCopy`]. A tuple or a `bool` is not. A value may also be a `char`, or an
/// enum that derives `NoUninit` and `CheckedBitPattern`.
///
/// In place of a slice `[T]` there may be an array `[T; N]`, whose length is then checked, or one
/// `T`, for which the host passes a `DeviceBox`. Write these types as they are here, not through an
/// alias. Whatever a kernel writes must not overlap any other argument.
///
/// | option | the launcher refuses |
/// |---|---|
/// | none | a launch that is not 1-D; with a `PerPixel` or a `PerTile`, one that is not 1-D or 2-D |
/// | `dimensions = 2` | one with more dimensions than that |
/// | `block = 256`, `block = (32, 8)` | blocks of any other shape |
/// | `one_block` | a grid of more |
/// | `same_len(a, b)` | buffers of different lengths. So a check of an index in one serves for all |
/// | `T = [i32, f32]` | any other type or constant for the kernel's one generic parameter |
/// | `launch_bounds(256)`, `launch_bounds(256, 2)` | blocks of more threads. The assembler then uses no more registers than let 2 such blocks share a multiprocessor |
/// | `architecture = 80` | a GPU older than sm_80, whose instructions the kernel may use. The crate's other kernels still run there |
///
/// A generic kernel is compiled for each of its list. In the PTX, that follows the first word of its
/// name: `add_tuned` becomes `add_i32_tuned`.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    finish(kernel::expand(options.into(), item.into()))
}

/// Declares an array in constant memory: `#[constant] pub static FILTER: [f32; 25];`
///
/// It holds zeros until the host calls `kernels.write_constant(&FILTER, &values)`. For one struct,
/// declare an array of one.
#[proc_macro_attribute]
pub fn constant(options: TokenStream, item: TokenStream) -> TokenStream {
    finish(data::constant(options.into(), item.into()))
}

/// Lets a `DeviceBuffer` hold a struct. The struct must derive `bytemuck::Pod` too.
#[proc_macro_derive(DeviceCopy)]
pub fn device_copy(item: TokenStream) -> TokenStream {
    finish(data::device_copy(item.into()))
}

/// As Rust's own. The text appears when the host next waits for the device.
#[proc_macro]
pub fn print(arguments: TokenStream) -> TokenStream {
    finish(print::expand(arguments.into(), ""))
}

/// As Rust's own. The line appears when the host next waits for the device.
#[proc_macro]
pub fn println(arguments: TokenStream) -> TokenStream {
    finish(print::expand(arguments.into(), "\n"))
}

#[proc_macro_attribute]
pub fn nvvm_internal(request: TokenStream, item: TokenStream) -> TokenStream {
    let expand = |request: ParseStream| back_end::expand(request, item.into());
    finish(expand.parse(request))
}

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
