use std::marker::PhantomData;
use std::ops::Deref;

use bytemuck::Pod;
use warpwise_words::{counted, grouped};

use crate::error::{Result, refuse};
use crate::kernels::{Kernels, Loaded};
use crate::region::Region;

/// A kernel crate's `#[constant] static`, as the host sees it.
#[derive(Debug)]
pub struct Constant<T> {
    path: &'static str,
    value: PhantomData<T>,
}

impl<T: Pod> Constant<T> {
    /// # Safety
    /// The static at `path` is a `#[constant]` of this type.
    #[doc(hidden)]
    pub const unsafe fn at(path: &'static str) -> Self {
        Self {
            path,
            value: PhantomData,
        }
    }
}

/// Only so that the kernels that read it type-check on the host. It panics.
#[doc(hidden)]
impl<T> Deref for Constant<T> {
    type Target = T;

    fn deref(&self) -> &T {
        panic!("only a kernel can read {}", self.path)
    }
}

impl Kernels {
    /// Copies `values` to the front of an array in constant memory: C's `cudaMemcpyToSymbol`. It
    /// comes after all safe launches so far.
    ///
    /// ```
    /// # let gpu = warpwise::Gpu::open()?;
    /// # let kernels = gpu.load(warpwise::include_ptx!("../../../ptx/rust/convolution.ptx"))?;
    /// kernels.write_constant(&kernels_gpu::convolution::FILTER, &[0.25, 0.5, 0.25])?;
    /// # Ok::<(), warpwise::Error>(())
    /// ```
    pub fn write_constant<T: Pod, const LEN: usize>(
        &self,
        constant: &Constant<[T; LEN]>,
        values: &[T],
    ) -> Result<()> {
        let path: &str = constant.path;
        let name: &str = path.rsplit("::").next().unwrap_or(path);
        if values.len() > LEN {
            let given: String = counted(values.len() as u64, "value");
            return refuse!("{name} has room for {}, not for {given}", grouped(LEN));
        }
        // Each module that reads it has a copy.
        let has_it =
            |loaded: &&Loaded| self.are_twins || loaded.statics.iter().any(|own| own == path);
        let modules: Vec<&Loaded> = self.modules.iter().filter(has_it).collect();
        if modules.is_empty() {
            return refuse!("none of these kernels reads {path}");
        }
        for loaded in modules {
            let region: Region = Region::of_variable(&loaded.module, name)?;
            if region.len() != size_of::<[T; LEN]>() {
                return refuse!("the PTX was not built from {path} as it is now");
            }
            region.write(0, bytemuck::cast_slice(values))?;
        }
        Ok(())
    }
}
