//! A device with one module on it, and short ways to give its kernels their arguments.

use std::marker::PhantomData;
use std::{env, fs};

use bytemuck::Pod;
use warpwise_emulator::{Budgets, Device, Launch, Module, Outcome, Tools};

pub struct Rig {
    pub device: Device,
    pub module: Module,
    pub tools: Tools,
    pub dynamic_shared_bytes: u32,
    pub is_cooperative: bool,
}

#[derive(Clone, Copy)]
pub struct Buffer<T> {
    pub address: u64,
    pub length: usize,
    element: PhantomData<T>,
}

pub trait Arg {
    fn bytes(&self) -> Vec<u8>;
}

impl<T> Arg for Buffer<T> {
    fn bytes(&self) -> Vec<u8> {
        self.address.bytes()
    }
}

macro_rules! scalar_args {
    ($($scalar:ty),*) => {$(
        impl Arg for $scalar {
            fn bytes(&self) -> Vec<u8> {
                self.to_le_bytes().into()
            }
        }
    )*};
}
scalar_args!(i32, u32, u64, usize, f32, f64);

/// A grid or a block of one or more dimensions.
pub trait Shape {
    fn extents(self) -> [u32; 3];
}

impl Shape for u32 {
    fn extents(self) -> [u32; 3] {
        [self, 1, 1]
    }
}

impl<const N: usize> Shape for [u32; N] {
    fn extents(self) -> [u32; 3] {
        std::array::from_fn(|axis| self.get(axis).map_or(1, |&extent| extent))
    }
}

impl Rig {
    pub fn new(ptx: &str) -> Self {
        let mut device = Device::new(Budgets::default());
        let module = device.load(ptx).unwrap_or_else(|error| panic!("{error}"));
        Self {
            device,
            module,
            tools: Tools::default(),
            dynamic_shared_bytes: 0,
            is_cooperative: false,
        }
    }

    /// Each of the `committed` builds of a file, once plain and once under the checker. For
    /// `cargo xtask false-alarms`, the builds that it has made instead.
    pub fn each_build(file: &str, committed: &[&str]) -> Vec<Self> {
        let modules: Vec<String> = match env::var_os("WARPWISE_BUILDS") {
            None => committed.iter().map(|&ptx| ptx.into()).collect(),
            Some(builds) => (fs::read_dir(builds).unwrap())
                .map(|build| build.unwrap().path().join(format!("{file}.ptx")))
                .map(|path| fs::read_to_string(path).unwrap())
                .collect(),
        };
        let both = |ptx: &String| {
            [false, true].map(|check| {
                let mut rig = Self::new(ptx);
                rig.tools.check = check;
                rig
            })
        };
        modules.iter().flat_map(both).collect()
    }

    pub fn unwritten<T: Pod>(&mut self, name: &str, length: usize) -> Buffer<T> {
        let address = self
            .device
            .allocate((length * size_of::<T>()) as u64)
            .unwrap();
        self.device
            .name_buffer(address, name, size_of::<T>() as u32)
            .unwrap();
        Buffer {
            address,
            length,
            element: PhantomData,
        }
    }

    pub fn buffer<T: Pod>(&mut self, name: &str, values: &[T]) -> Buffer<T> {
        let buffer = self.unwritten(name, values.len());
        self.device
            .write(buffer.address, bytemuck::cast_slice(values))
            .unwrap();
        buffer
    }

    pub fn read<T: Pod>(&self, buffer: Buffer<T>) -> Vec<T> {
        let mut values = vec![T::zeroed(); buffer.length];
        self.device
            .read(buffer.address, bytemuck::cast_slice_mut(&mut values))
            .unwrap();
        values
    }

    pub fn launch(
        &mut self,
        kernel: &str,
        grid: impl Shape,
        block: impl Shape,
        args: &[&dyn Arg],
    ) -> Outcome {
        let kernel = self
            .module
            .kernel(kernel)
            .unwrap_or_else(|error| panic!("{error}"));
        let params: Vec<_> = args.iter().map(|arg| arg.bytes()).collect();
        let launch = Launch {
            grid: grid.extents(),
            block: block.extents(),
            dynamic_shared_bytes: self.dynamic_shared_bytes,
            params: &params,
            tools: self.tools,
            progress: None,
        };
        match self.is_cooperative {
            true => self.device.launch_cooperatively(&kernel, &launch),
            false => self.device.launch(&kernel, &launch),
        }
    }

    /// A launch that must end without a fault or a finding.
    #[track_caller]
    pub fn run(
        &mut self,
        kernel: &str,
        grid: impl Shape,
        block: impl Shape,
        args: &[&dyn Arg],
    ) -> Outcome {
        let outcome = self.launch(kernel, grid, block, args);
        if let Some(finding) = outcome.fault.iter().chain(&outcome.findings).next() {
            panic!("`{kernel}`: {finding}");
        }
        outcome
    }
}

impl<const N: usize> Arg for [u8; N] {
    fn bytes(&self) -> Vec<u8> {
        self.into()
    }
}

/// A module with one kernel, `test`, which has registers of each kind and an address in `%out`.
pub fn kernel_around(body: &str) -> String {
    format!(
        ".version 8.0\n.target sm_80\n.address_size 64\n.entry test(.param .u64 out) {{
        .reg .pred %p<4>; .reg .b16 %h<4>; .reg .b32 %r<4>; .reg .b64 %d<4>, %out;
        ld.param.u64 %out, [out];
        {body}
        }}"
    )
}

/// The number of the line in `source` that ends with the comment `// @mark`.
pub fn marked_line(source: &str, mark: &str) -> u32 {
    let position = source
        .lines()
        .position(|line| line.ends_with(&format!("// @{mark}")));
    position.unwrap_or_else(|| panic!("no line is marked {mark}")) as u32 + 1
}
