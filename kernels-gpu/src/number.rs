use core::ops::Add;

use bytemuck::Pod;

/// What the generic kernels need of their elements.
pub trait Number: Pod + Default + Add<Output = Self> {}

impl Number for i32 {}
impl Number for u32 {}
impl Number for f32 {}
