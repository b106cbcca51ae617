//! Launches that are checked first. `cust::launch!` passes whatever it is given, so a missing or
//! too narrow argument there becomes garbage on the device.

use std::ffi::c_void;
use std::fmt;
use std::ops::Range;

use cust::function::{BlockSize, Function, FunctionAttribute, GridSize};
use cust::stream::Stream;
use cust::sys::{self, CUfunction_attribute};
use warpwise_ptx::Signature;
use warpwise_words::grouped;

use crate::argument::{Argument, replace_nulls};
use crate::contract::{Contract, Parameter, Shape};
use crate::error::{Error, Result, status};
use crate::kernels::{Entry, Kernels};
use crate::limits::Limits;
use crate::region::is_allocated;

/// How to run a kernel: C's `<<<grid, block>>>`. It is the first argument of every launcher.
///
/// The launcher refuses what does not fit the kernel or the device, and otherwise waits until the
/// kernel is done. So a kernel's fault is its error.
#[derive(Clone, Copy, Debug)]
#[must_use = "nothing runs until this is passed to a kernel"]
pub struct Launch<'a> {
    kernels: &'a Kernels,
    shape: Shape,
    shared_bytes: u32,
    waits: bool,
    stream: Option<&'a Stream>,
}

impl Kernels {
    /// A `grid` of blocks, each a `block` of threads. Each is a number, or a tuple of two or three.
    pub fn launch(&self, grid: impl Into<GridSize>, block: impl Into<BlockSize>) -> Launch<'_> {
        let (grid, block): (GridSize, BlockSize) = (grid.into(), block.into());
        Launch {
            kernels: self,
            shape: Shape {
                grid: [grid.x, grid.y, grid.z],
                block: [block.x, block.y, block.z],
            },
            shared_bytes: 0,
            waits: true,
            stream: None,
        }
    }
}

impl<'a> Launch<'a> {
    /// Gives each block this much dynamic shared memory, for a kernel that takes a `Shared<[T]>`.
    /// Every GPU has 48 KiB. For more, the launcher asks the driver.
    pub fn shared_bytes(self, shared_bytes: u32) -> Self {
        Self {
            shared_bytes,
            ..self
        }
    }

    /// Returns as soon as the kernel is queued, as in C.
    ///
    /// That is still safe: it goes in the default stream, so every later launch, copy or freeing of a
    /// buffer comes after it. But its fault is the error of some later call.
    pub fn no_wait(self) -> Self {
        Self {
            waits: false,
            ..self
        }
    }

    /// Queues the kernel in `stream`, where it may overlap other work, and does not wait.
    ///
    /// # Safety
    /// Until the stream has finished it, its buffers stay allocated. Nothing else writes them, or reads
    /// those that it writes.
    pub unsafe fn in_stream(self, stream: &'a Stream) -> Self {
        Self {
            stream: Some(stream),
            ..self.no_wait()
        }
    }
}

#[doc(hidden)]
impl Launch<'_> {
    /// What a launcher calls.
    ///
    /// # Safety
    /// The kit's `#[kernel]` wrote `contract`, and `arguments` have its types. What it writes is
    /// borrowed mutably.
    pub unsafe fn under(
        self,
        contract: fmt::Arguments<'_>,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        let contract: Contract = Contract::parse(&contract.to_string())?;
        let refused = |why: String| refusal(&contract.kernel, why);
        let loaded: Option<&Contract> = self.kernels.entry(&contract.kernel)?.contract.as_ref();
        if !self.kernels.are_twins && loaded.is_none_or(|loaded| loaded.text != contract.text) {
            return Err(refused(
                "the PTX was not built from this kernel as it is now".into(),
            ));
        }
        let pairs: Vec<(&Parameter, &Argument)> =
            contract.parameters.iter().zip(arguments).collect();
        let mut flat: Vec<Vec<u8>> = Vec::new();
        for (parameter, argument) in &pairs {
            argument.flatten(parameter, &mut flat).map_err(refused)?;
        }
        self.check_memory(&pairs).map_err(refused)?;

        for (parameter, argument) in pairs.iter().filter(|(parameter, _)| parameter.is_buffer()) {
            let (address, bytes): (u64, u32) =
                (argument.memory.address, parameter.element_bytes as u32);
            (self.kernels.gpu.driver()).name_buffer(address, &parameter.name, bytes);
        }
        // SAFETY: each length is its buffer's, and the default stream keeps everyone else away.
        unsafe { self.start(&contract.kernel, Some(&contract), flat) }
    }

    /// Launches any kernel, with the bytes of each parameter. If it has a contract, that is checked.
    ///
    /// # Safety
    /// The arguments mean what the kernel takes them to mean: each length is its buffer's, say.
    /// Buffers outlive the kernel's run, and the host leaves them alone until then.
    pub unsafe fn with_bytes(self, kernel: &str, arguments: &[Vec<u8>]) -> Result<()> {
        let contract: Option<&Contract> = self.kernels.entry(kernel)?.contract.as_ref();
        // SAFETY: the caller's promise.
        unsafe { self.start(kernel, contract, arguments.to_vec()) }
    }
}

impl Launch<'_> {
    /// # Safety
    /// As for `with_bytes`.
    unsafe fn start(
        self,
        kernel: &str,
        contract: Option<&Contract>,
        mut arguments: Vec<Vec<u8>>,
    ) -> Result<()> {
        if let Some(contract) = contract {
            replace_nulls(contract, &mut arguments);
        }
        let (Entry { signature, .. }, function) =
            (self.kernels.entry(kernel)?, self.kernels.function(kernel)?);
        let arguments: Vec<&[u8]> = arguments.iter().map(Vec::as_slice).collect();
        let limits: [u32; 2] = limits_of(&function)?;
        check_widths(signature, &arguments)
            .and_then(|()| self.check_limits(limits))
            .and_then(|()| contract.map_or(Ok(()), |terms| terms.check(self.shape, &arguments)))
            .map_err(|why: String| refusal(kernel, why))?;
        if self.shared_bytes + limits[1] > self.kernels.gpu.limits().shared_bytes {
            ask_for_shared(&function, self.shared_bytes)?;
        }

        let pointers: Vec<*mut c_void> = (arguments.iter())
            .map(|bytes| bytes.as_ptr().cast_mut().cast())
            .collect();
        let [grid, block]: [(u32, u32, u32); 2] =
            [self.shape.grid, self.shape.block].map(<(u32, u32, u32)>::from);
        let stream: &Stream = self.stream.unwrap_or(self.kernels.gpu.default_stream());
        // SAFETY: each value has its parameter's size, and the caller vouches for its meaning.
        unsafe { stream.launch(&function, grid, block, self.shared_bytes, &pointers) }?;
        if self.waits {
            stream.synchronize()?;
        }
        Ok(())
    }

    /// The borrow checker sees to this for buffers. But `cust` lets a slice of one be copied, and
    /// outlive it.
    fn check_memory(self, pairs: &[(&Parameter, &Argument)]) -> Result<(), String> {
        let extents = pairs
            .iter()
            .map(|&(parameter, argument)| (parameter, argument.extent(parameter)));
        let extents: Vec<(&Parameter, Range<u64>)> =
            extents.filter(|(_, bytes)| !bytes.is_empty()).collect();
        for (place, (one, bytes)) in extents.iter().enumerate() {
            // With a stream of its own the caller vouches for it, and may pass mapped host memory.
            if self.stream.is_none() && is_allocated(bytes) == Some(false) {
                return Err(format!(
                    "`{}` is not on this device, or has been freed",
                    one.name
                ));
            }
            let clashes = |(other, theirs): &&(&Parameter, Range<u64>)| {
                (one.role.is_written() || other.role.is_written())
                    && bytes.start < theirs.end
                    && theirs.start < bytes.end
            };
            if let Some((other, _)) = extents[..place].iter().find(clashes) {
                let (first, second): (&str, &str) = (&other.name, &one.name);
                return Err(format!(
                    "`{first}` and `{second}` overlap, and the kernel writes one of them"
                ));
            }
        }
        Ok(())
    }

    fn check_limits(self, [most_threads, static_bytes]: [u32; 2]) -> Result<(), String> {
        let (limits, Shape { grid, block }): (&Limits, Shape) =
            (self.kernels.gpu.limits(), self.shape);
        limits.check_shape(grid, block)?;
        let threads: u32 = block.iter().product();
        if threads > most_threads {
            let (threads, limit): (String, String) = (grouped(threads), grouped(most_threads));
            return Err(format!(
                "{threads} threads a block is past this kernel's limit of {limit}"
            ));
        }
        let shared_bytes: u64 = u64::from(self.shared_bytes) + u64::from(static_bytes);
        let most: u32 = limits.shared_bytes.max(limits.most_shared_bytes);
        if shared_bytes > most.into() {
            let [bytes, most, usual]: [String; 3] =
                [shared_bytes, most.into(), limits.shared_bytes.into()].map(grouped);
            return Err(format!(
                "{bytes} bytes of shared memory is past the device's limit of {most} a block \
                 ({usual} is safe on every GPU)"
            ));
        }
        Ok(())
    }
}

/// The most threads that its blocks may have, and the bytes of its static shared memory.
fn limits_of(function: &Function) -> Result<[u32; 2]> {
    let get =
        |attribute: FunctionAttribute| function.get_attribute(attribute).map(i32::unsigned_abs);
    Ok([
        get(FunctionAttribute::MaxThreadsPerBlock)?,
        get(FunctionAttribute::SharedMemorySizeBytes)?,
    ])
}

/// A kernel gets more than 48 KiB only on request.
fn ask_for_shared(function: &Function, dynamic_bytes: u32) -> Result<()> {
    let attribute: CUfunction_attribute =
        CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    // SAFETY: the handle is a live function's, and the call takes no pointer.
    Ok(status(unsafe {
        sys::cuFuncSetAttribute(function.to_raw(), attribute, dynamic_bytes as i32)
    })?)
}

fn check_widths(signature: &Signature, arguments: &[&[u8]]) -> Result<(), String> {
    let (wanted, given): (usize, usize) = (signature.params.len(), arguments.len());
    if given != wanted {
        return Err(format!(
            "it takes {wanted} arguments, not {given} (a Rust slice is two: a buffer and its length)"
        ));
    }
    for (number, (argument, param)) in (1..).zip(arguments.iter().zip(&signature.params)) {
        let (wanted, given): (usize, usize) = (param.size, argument.len());
        if given != wanted {
            return Err(format!(
                "its parameter {number} is {wanted} bytes wide, but the argument is {given}"
            ));
        }
    }
    Ok(())
}

fn refusal(kernel: &str, why: String) -> Error {
    Error::Refused(format!("cannot launch {kernel}: {why}"))
}
