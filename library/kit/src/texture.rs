use core::marker::PhantomData;

use cuda_std::gpu_only;

/// A texture object over a row of floats, made by the host: C's `cudaTextureObject_t`.
/// A safe kernel takes [`Texels`] instead.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Texture(u64);

impl Texture {
    /// The float at `index`, or 0 outside the row: C's `tex1Dfetch<float>(texture, index)`.
    #[gpu_only]
    #[inline(always)]
    pub fn fetch(self, index: i32) -> f32 {
        let texel;
        // SAFETY: a fetch writes nothing, and the hardware checks its index.
        unsafe {
            core::arch::asm!(
                "tex.1d.v4.f32.s32 {{{}, {}, {}, {}}}, [{}, {{{}}}];",
                out(reg32) texel,
                out(reg32) _,
                out(reg32) _,
                out(reg32) _,
                in(reg64) self.0,
                in(reg32) index,
                options(nostack, pure, readonly),
            );
        }
        texel
    }
}

/// An input that is read through a texture object. The host passes `&texture`.
///
/// Unlike a [`Texture`] it cannot be kept for a later launch, in which somebody might write it.
#[derive(Clone, Copy, Debug)]
pub struct Texels<'a>(Texture, PhantomData<&'a [f32]>);

impl<'a> Texels<'a> {
    /// # Safety
    /// The texture exists, and nobody writes its memory while the result is in use.
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn new(texture: &'a Texture) -> Self {
        Self(*texture, PhantomData)
    }

    /// As [`Texture::fetch`].
    #[inline(always)]
    pub fn fetch(self, index: i32) -> f32 {
        self.0.fetch(index)
    }
}
