//! PTX, and its kernels once they are loaded.

use std::collections::HashMap;
use std::fmt;

use cust::context::{CurrentContext, ResourceLimit};
use cust::function::Function;
use cust::module::Module;
use warpwise_ptx::Signature;

use crate::contract::Contract;
use crate::error::{Error, Result, refuse};
use crate::gpu::Gpu;

/// A GPU's default of 1 KiB a thread is too little for recursion, or for Rust to print a float.
const GPU_STACK_BYTES: usize = 8 << 10;

/// Compiled kernels, from [`include_kernels!`](crate::include_kernels) or
/// [`include_ptx!`](crate::include_ptx).
#[derive(Clone, Copy, Debug)]
pub struct Ptx<'a> {
    modules: &'a [&'a str],
    are_twins: bool,
}

/// The [`Ptx`] that `warpwise_build::compile` made of the crate in the folder of this name.
///
/// With `compile("../kernels")` in `build.rs`, write `include_kernels!("kernels")`.
#[macro_export]
macro_rules! include_kernels {
    ($folder:literal) => {{
        const MODULES: &[&str] = ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR"),
            "/",
            $folder,
            ".rs"
        ));
        // SAFETY: they are as the build wrote them.
        unsafe { $crate::Ptx::new(MODULES) }
    }};
}

/// The [`Ptx`] in files that our build wrote, by their paths as for `include_str!`.
#[macro_export]
macro_rules! include_ptx {
    ($($file:literal),+ $(,)?) => {{
        const MODULES: &[&str] = &[$(::core::include_str!($file)),+];
        // SAFETY: they are as the build wrote them.
        unsafe { $crate::Ptx::new(MODULES) }
    }};
}

impl<'a> Ptx<'a> {
    /// For PTX that is read when the program runs.
    ///
    /// # Safety
    /// Each kernel that has a contract in its text is as our build wrote it. Any other PTX will do,
    /// since launching its kernels takes `unsafe`.
    pub const unsafe fn new(modules: &'a [&'a str]) -> Self {
        Self {
            modules,
            are_twins: false,
        }
    }

    /// # Safety
    /// Each kernel takes what the Rust kernel of its name does, and is as safe.
    #[doc(hidden)]
    pub const unsafe fn twins(modules: &'a [&'a str]) -> Self {
        Self {
            modules,
            are_twins: true,
        }
    }
}

/// Kernels that are loaded on a device, which they keep open.
pub struct Kernels {
    pub(crate) modules: Vec<Loaded>,
    entries: HashMap<String, Entry>,
    /// The kernels that this GPU is too old for, each with the architecture that it needs.
    too_new: HashMap<String, u32>,
    architecture: u32,
    /// Then they have no contracts of their own, and are taken at their Rust twins' word.
    pub(crate) are_twins: bool,
    pub(crate) gpu: Gpu,
}

pub(crate) struct Loaded {
    pub module: Module,
    /// The Rust paths of its constant and global variables.
    pub statics: Vec<String>,
}

pub(crate) struct Entry {
    module: usize,
    pub signature: Signature,
    pub contract: Option<Contract>,
}

impl Gpu {
    /// Hands PTX to the driver, which compiles it for this device.
    ///
    /// A module for a newer architecture is left out, and the launch of its kernels says so.
    pub fn load(&self, ptx: Ptx<'_>) -> Result<Kernels> {
        self.load_as(self.limits().architecture, ptx)
    }

    /// As a GPU of that architecture would, if it is no newer than this one.
    #[doc(hidden)]
    pub fn load_as(&self, architecture: u32, ptx: Ptx<'_>) -> Result<Kernels> {
        let mut kernels: Kernels = Kernels {
            modules: Vec::new(),
            entries: HashMap::new(),
            too_new: HashMap::new(),
            architecture,
            are_twins: ptx.are_twins,
            gpu: self.clone(),
        };
        ptx.modules.iter().try_for_each(|text| kernels.add(text))?;
        Ok(kernels)
    }
}

impl Kernels {
    /// A kernel for `cust::launch!`: one in rust-cuda's own idiom, or one in CUDA C.
    pub fn function(&self, name: &str) -> Result<Function<'_>> {
        Ok(self.module_of(name)?.get_function(name)?)
    }

    #[doc(hidden)]
    pub fn module_of(&self, kernel: &str) -> Result<&Module> {
        Ok(&self.modules[self.entry(kernel)?.module].module)
    }

    pub(crate) fn entry(&self, name: &str) -> Result<&Entry> {
        if let Some(needed) = self.too_new.get(name) {
            let own: u32 = self.architecture;
            return refuse!("{name} needs a GPU of sm_{needed} or newer, and this one is sm_{own}");
        }
        (self.entries.get(name)).map_or_else(|| refuse!("the PTX has no kernel {name:?}"), Ok)
    }

    fn add(&mut self, text: &str) -> Result<()> {
        // Parsing comes first because it refuses a NUL, on which `cust` would panic.
        let syntax: warpwise_ptx::Module = warpwise_ptx::parse(text)
            .map_err(|why| Error::Refused(format!("this is not valid PTX: {why}")))?;
        if let Some(needed) = target_of(text).filter(|&needed: &u32| needed > self.architecture) {
            let names = syntax.signatures().into_iter();
            self.too_new
                .extend(names.map(|one: Signature| (one.name, needed)));
            return Ok(());
        }
        let module: Module = Module::from_ptx(text, &[]).map_err(|code| Error::Driver {
            code,
            reason: format!("the driver refused the PTX: {}", Error::from(code)),
        })?;

        let mut contracts: HashMap<String, Contract> = HashMap::new();
        for line in noted(text, "// Contract of ") {
            let contract: Contract = Contract::parse(&format!("Contract of {line}"))?;
            contracts.insert(contract.kernel.clone(), contract);
        }
        for signature in syntax.signatures() {
            if !self.gpu.is_emulated() {
                // A GPU loads a kernel when it is first asked for it, which would spoil its first time.
                module.get_function(&signature.name)?;
            }
            let (name, module): (String, usize) = (signature.name.clone(), self.modules.len());
            let entry: Entry = Entry {
                module,
                contract: contracts.remove(&name),
                signature,
            };
            if self.entries.insert(name.clone(), entry).is_some() {
                return refuse!("the PTX has two kernels named {name:?}");
            }
        }
        let mut defined = syntax.functions.iter().filter(|one| one.body.is_some());
        if !self.gpu.is_emulated() && defined.any(|function| !function.is_kernel) {
            let bytes: usize = CurrentContext::get_resource_limit(ResourceLimit::StackSize)?;
            CurrentContext::set_resource_limit(
                ResourceLimit::StackSize,
                bytes.max(GPU_STACK_BYTES),
            )?;
        }
        let statics: Vec<String> = noted(text, "// Static ").map(str::to_owned).collect();
        self.modules.push(Loaded { module, statics });
        Ok(())
    }
}

/// 80 for `.target sm_80`.
fn target_of(ptx: &str) -> Option<u32> {
    let rest: &str = noted(ptx, ".target sm_").next()?;
    rest.split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

/// The rest of each line that starts with `opening`.
fn noted<'a>(ptx: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    (ptx.lines()).filter_map(move |line: &str| line.trim().strip_prefix(opening))
}

impl fmt::Debug for Kernels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.entries.keys()).finish()
    }
}
