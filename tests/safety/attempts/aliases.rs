//! Signatures that only the build for the GPU can refuse. An alias can name a lifetime that a
//! signature may not.

use warpwise_kit::prelude::kernel;

type PerThread<T> = warpwise_kit::PerThread<'static, T>;
type PerPixel<T> = warpwise_kit::PerPixel<'static, T>;
type Matrix<T> = warpwise_kit::Matrix<'static, T>;
type Shared<A> = warpwise_kit::Shared<'static, A>;
type Texels = warpwise_kit::Texels<'static>;
type Warp = warpwise_kit::warp::Warp<'static>;

#[kernel] //~ for `'static`
pub fn keep_an_output(_kept: PerThread<u32>) {}

#[kernel] //~ for `'static`
pub fn keep_a_picture(_kept: PerPixel<u32>) {}

#[kernel] //~ for `'static`
pub fn keep_an_input(_kept: Matrix<u32>) {}

#[kernel] //~ for `'static`
pub fn keep_an_array(_kept: Shared<[u32; 4]>) {}

#[kernel] //~ for `'static`
pub fn keep_a_dynamic_array(_kept: Shared<[u32]>) {}

#[kernel] //~ for `'static`
pub fn keep_a_texture(_kept: Texels) {}

#[kernel] //~ for `'static`
pub fn keep_a_warp(_kept: Warp) {}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Wide([f32; 8]);

/// rustc would crash on it.
#[cuda_std::kernel]
pub unsafe fn take_a_wide_value(_wide: Wide) {} //~ pass it in a buffer
