//! Calls into `peers.cu`.

use std::ffi::c_int;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cust::memory::{DeviceBuffer, DeviceCopy};
use cust::stream::Stream;
use cust::sys::CUstream;
use libloading::Library;
use warpwise::Gpu;

pub const SOURCE: &str = include_str!("peers.cu");

/// A function of `peers.cu`, with the types of its inputs' elements and of its output's.
pub struct Peer<T, U> {
    name: &'static str,
    /// The elements that it writes, or `None` for as many as it reads.
    output_len: Option<usize>,
    elements: PhantomData<(T, U)>,
}

pub const CUBLAS_DOT: Peer<f32, f32> = peer("cublas_dot", Some(1));
pub const CUB_SUM: Peer<f32, f32> = peer("cub_sum", Some(1));
pub const CUB_HISTOGRAM: Peer<u8, u32> = peer("cub_histogram", Some(256));
pub const CUB_SCAN: Peer<u32, u32> = peer("cub_scan", None);
pub const CUB_KEEP_ODD: Peer<u32, u32> = peer("cub_keep_odd", None);
pub const CUB_SORT: Peer<u32, u32> = peer("cub_sort", None);
pub const READ_FLOATS: Peer<f32, f32> = peer("read_f32", Some(0));
pub const READ_BYTES: Peer<u8, u32> = peer("read_u8", Some(0));
pub const THRUST_ADD_INTS: Peer<i32, i32> = peer("thrust_add_i32", None);
pub const THRUST_ADD_FLOATS: Peer<f32, f32> = peer("thrust_add_f32", None);

/// For any elements of 4 bytes.
pub const fn copy<T>() -> Peer<T, T> {
    assert!(size_of::<T>() == 4);
    peer("copy", None)
}

const fn peer<T, U>(name: &'static str, output_len: Option<usize>) -> Peer<T, U> {
    Peer {
        name,
        output_len,
        elements: PhantomData,
    }
}

/// Never unloaded: CUDA's runtime, inside it, has work to do when the process ends.
pub(crate) struct Peers(ManuallyDrop<Library>);

impl Peers {
    pub fn load(library: &Path, gpu: &Gpu) -> Result<Self> {
        // SAFETY: we have just built this library from `SOURCE`, where `prepare` has this type.
        unsafe {
            let library = Library::new(library).context("cannot load the peers")?;
            let prepare = library.get::<unsafe extern "C" fn(c_int) -> c_int>("prepare")?;
            succeeded("prepare", prepare(gpu.device().as_raw()))?;
            Ok(Self(ManuallyDrop::new(library)))
        }
    }

    /// Queues work that leaves none of anyone's data in the cache.
    pub fn flush_cache(&self, stream: &Stream) -> Result<()> {
        // SAFETY: this is its type in `SOURCE`, and it reads only its own buffer.
        let status = unsafe {
            self.0
                .get::<unsafe extern "C" fn(CUstream) -> c_int>("flush_cache")?(
                stream.as_inner()
            )
        };
        succeeded("flush_cache", status)
    }

    /// Queues cuBLAS's product of floats or of halves, in the default stream.
    pub fn multiply<T: DeviceCopy>(
        &self,
        [a, b]: [&DeviceBuffer<T>; 2],
        out: &mut DeviceBuffer<f32>,
        sides: [u32; 3],
    ) -> Result<()> {
        type Function = unsafe extern "C" fn(u64, u64, u64, c_int, c_int, c_int, c_int) -> c_int;
        const { assert!(matches!(size_of::<T>(), 2 | 4)) };
        let [width, height, depth]: [usize; 3] = sides.map(|side: u32| side as usize);
        let lens: [usize; 3] = [height * depth, depth * width, height * width];
        ensure!(
            [a.len(), b.len(), out.len()] == lens,
            "the buffers do not fit the product"
        );
        let [a, b]: [u64; 2] = [a, b].map(|input: &DeviceBuffer<T>| input.as_device_ptr().as_raw());
        let out: u64 = out.as_device_ptr().as_raw();
        // SAFETY: this is its type in `SOURCE`, and the buffers have these sides.
        let status: c_int = unsafe {
            self.0.get::<Function>("cublas_product")?(
                a,
                b,
                out,
                width.try_into()?,
                height.try_into()?,
                depth.try_into()?,
                size_of::<T>() as c_int,
            )
        };
        succeeded("cublas_product", status)
    }

    /// Queues `peer` in the default stream. One that takes only `a` ignores `b`.
    pub fn call<T: DeviceCopy, U: DeviceCopy>(
        &self,
        peer: &Peer<T, U>,
        [a, b]: [&DeviceBuffer<T>; 2],
        out: &mut DeviceBuffer<U>,
    ) -> Result<()> {
        type Function = unsafe extern "C" fn(u64, u64, u64, usize, CUstream) -> c_int;
        let (name, len): (&str, usize) = (peer.name, a.len());
        let fits: bool = b.len() == len && out.len() >= peer.output_len.unwrap_or(len);
        ensure!(fits, "the buffers do not fit the peer {name}");
        let [a, b]: [u64; 2] = [a, b].map(|input| input.as_device_ptr().as_raw());
        // SAFETY: every peer has this type. The elements are those of its `Peer`, and as many.
        let status: c_int = unsafe {
            self.0.get::<Function>(name)?(
                a,
                b,
                out.as_device_ptr().as_raw(),
                len,
                std::ptr::null_mut(),
            )
        };
        succeeded(name, status)
    }
}

fn succeeded(function: &str, status: c_int) -> Result<()> {
    ensure!(
        status == 0,
        "the peers' {function} failed with the code {status}"
    );
    Ok(())
}
