use std::num::NonZero;
use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use warpwise_ptx::Type;

use crate::job::DeviceView;
use crate::load::Loaded;
use crate::memory::{self, GlobalMemory, Heap, Texture};
use crate::trace::Plan;
use crate::{
    Budgets, Finding, FindingKind, Kernel, Launch, LoadError, MemoryError, Module, Outcome, Space,
    machine, tracing,
};

/// An emulated GPU with its memory.
pub struct Device {
    budgets: Budgets,
    memory: GlobalMemory,
    textures: FxHashMap<u64, Texture>,
    /// Made when a kernel first needs it, with the address of its buffer.
    heap: Option<(u64, Mutex<Heap>)>,
    cores: usize,
    textures_made: u64,
    records_reach: bool,
    /// For the next launch.
    plan: Option<Plan>,
}

impl Device {
    pub fn new(budgets: Budgets) -> Self {
        Self {
            budgets,
            memory: GlobalMemory::default(),
            textures: FxHashMap::default(),
            heap: None,
            cores: std::thread::available_parallelism().map_or(1, NonZero::get),
            textures_made: 0,
            records_reach: false,
            plan: None,
        }
    }

    pub fn set_budgets(&mut self, budgets: Budgets) {
        self.budgets = budgets;
    }

    /// Returns a multiple of 256 that has never been returned before. The bytes are not zero.
    pub fn allocate(&mut self, bytes: u64) -> Result<u64, MemoryError> {
        Ok(self
            .memory
            .allocate(Space::Global, bytes, self.budgets.memory_bytes)?
            .base())
    }

    /// Allocates where the host has memory too, so that one pointer serves both.
    pub fn allocate_at(&mut self, address: u64, bytes: u64) -> Result<(), MemoryError> {
        (self.memory)
            .allocate_at(address, bytes, self.budgets.memory_bytes)
            .map(drop)
    }

    pub fn free(&mut self, address: u64) -> Result<(), MemoryError> {
        self.memory.free(address)
    }

    /// The start and the size of the buffer that holds `address`.
    pub fn extent_around(&mut self, address: u64) -> Option<(u64, u64)> {
        let (buffer, _) = self.memory.buffer_mut(address, 1).ok()?;
        Some((buffer.base(), buffer.bytes()))
    }

    pub fn bytes_in_use(&self) -> u64 {
        self.memory.bytes_in_use()
    }

    pub fn write(&mut self, address: u64, from: &[u8]) -> Result<(), MemoryError> {
        self.memory.write(address, from)
    }

    pub fn read(&self, address: u64, into: &mut [u8]) -> Result<(), MemoryError> {
        self.memory.read(address, into)
    }

    /// Copies within the device. The ranges may overlap.
    pub fn copy(&mut self, to: u64, from: u64, bytes: u64) -> Result<(), MemoryError> {
        self.memory.copy(to, from, bytes)
    }

    /// Writes `pattern` `count` times over.
    pub fn fill(&mut self, address: u64, pattern: &[u8], count: u64) -> Result<(), MemoryError> {
        self.memory.fill(address, pattern, count)
    }

    /// Tells findings what to call the allocation that holds `address`, and how to index it.
    /// Elements of 0 bytes are as large as each access.
    pub fn name_buffer(
        &mut self,
        address: u64,
        name: &str,
        element_bytes: u32,
    ) -> Result<(), MemoryError> {
        let (buffer, _) = self.memory.buffer_mut(address, 0)?;
        buffer.name = Some(name.into());
        buffer.element_bytes = Some(element_bytes).filter(|&bytes: &u32| bytes > 0);
        Ok(())
    }

    pub fn name_of(&self, address: u64) -> Option<&str> {
        memory::find(self.memory.buffers(), address)?
            .name
            .as_deref()
    }

    /// Chooses whether the outcome of a checked launch says which bytes it used.
    pub fn record_reach(&mut self, wanted: bool) {
        self.records_reach = wanted;
    }

    /// Has the next launch leave a trace in its outcome.
    pub fn trace_next(&mut self, plan: Option<Plan>) {
        self.plan = plan;
    }

    /// Has the checker remark on a kernel that takes this allocation for other numbers than `ty`.
    pub fn declare_numbers(&mut self, address: u64, ty: Type) -> Result<(), MemoryError> {
        self.memory.buffer_mut(address, 0)?.0.number_type = Some(ty);
        Ok(())
    }

    /// Where in its allocation a gap starts that nothing has written, if these bytes have one.
    pub fn first_unwritten(&mut self, address: u64, bytes: u64) -> Option<u64> {
        let (buffer, start) = self.memory.buffer_mut(address, bytes).ok()?;
        buffer.first_unwritten(start..start + bytes)
    }

    /// The runs of elements of a named allocation that neither the host nor a kernel has written.
    pub fn unwritten_elements(&mut self, address: u64) -> Result<Vec<Range<u64>>, MemoryError> {
        Ok(self.memory.buffer_mut(address, 0)?.0.unwritten_elements())
    }

    /// Makes a texture object, and returns its handle.
    pub fn create_texture(&mut self, texture: Texture) -> Result<u64, MemoryError> {
        let address: u64 = texture.address;
        if !texture.is_well_formed() {
            return Err(MemoryError::InvalidRange { address, bytes: 0 });
        }
        self.memory.buffer_mut(address, texture.bytes())?;
        self.textures_made += 1;
        self.textures.insert(self.textures_made, texture);
        Ok(self.textures_made)
    }

    pub fn destroy_texture(&mut self, handle: u64) -> Result<(), MemoryError> {
        let unknown = MemoryError::InvalidRange {
            address: handle,
            bytes: 0,
        };
        self.textures.remove(&handle).map(drop).ok_or(unknown)
    }

    /// Parses `ptx` and gives its variables their memory. Kernels are decoded when looked up.
    pub fn load(&mut self, ptx: &str) -> Result<Module, LoadError> {
        Loaded::new(ptx, &mut self.memory, self.budgets.memory_bytes).map(Module::new)
    }

    /// Frees the module's variables.
    pub fn unload(&mut self, module: &Module) {
        module.loaded.unload(&mut self.memory);
    }

    /// Runs a kernel to its end, or to its first fault.
    pub fn launch(&mut self, kernel: &Kernel, launch: &Launch) -> Outcome {
        let mut outcome: Outcome = self.run(kernel, launch, 0);
        if let Some(fault) = &mut outcome.fault
            && fault.kind == FindingKind::Trap
            && kernel.program.uses_grid
        {
            fault.cure = "`grid.sync()` traps unless the launch is cooperative: start this kernel \
                with `cudaLaunchCooperativeKernel`"
                .into();
        }
        outcome
    }

    /// As [`Self::launch`], for a kernel whose blocks meet at `grid.sync()`.
    pub fn launch_cooperatively(&mut self, kernel: &Kernel, launch: &Launch) -> Outcome {
        // Cooperative groups keep a size and a count there, and expect zeros.
        let zeros: [u8; 8] = [0; 8];
        let made: Result<u64, MemoryError> = (self.allocate(zeros.len() as u64))
            .and_then(|address: u64| self.write(address, &zeros).map(|()| address));
        let Ok(workspace) = made else {
            let message: &str = "there is no room for the barrier of a cooperative launch";
            return refusal(message.into(), "free some memory");
        };
        let outcome: Outcome = self.run(kernel, launch, workspace);
        _ = self.free(workspace);
        outcome
    }

    fn run(&mut self, kernel: &Kernel, launch: &Launch, grid_workspace: u64) -> Outcome {
        if kernel.program.uses_heap
            && let Err(error) = self.make_heap()
        {
            let message = format!("there is no room for the heap behind `malloc`: {error}");
            return refusal(
                message,
                "free some memory, or lower the budget `heap_bytes`",
            );
        }
        let device: DeviceView = DeviceView {
            budgets: &self.budgets,
            memory: &self.memory,
            textures: &self.textures,
            heap: self.heap.as_ref(),
            cores: self.cores,
            grid_workspace,
            records_reach: self.records_reach,
            recorder: None,
        };
        match self.plan.take() {
            Some(plan) => tracing::run(device, &kernel.program, launch, &plan),
            None => machine::run(device, &kernel.program, launch),
        }
    }

    fn make_heap(&mut self) -> Result<(), MemoryError> {
        if self.heap.is_none() {
            let bytes = self.budgets.heap_bytes;
            let buffer = self
                .memory
                .allocate(Space::Global, bytes, self.budgets.memory_bytes)?;
            buffer.name = Some("heap".into());
            self.heap = Some((buffer.base(), Mutex::new(Heap::new(buffer.base(), bytes))));
        }
        Ok(())
    }
}

fn refusal(message: String, cure: &str) -> Outcome {
    Outcome {
        fault: Some(Finding::new(FindingKind::OverBudget, message, cure)),
        ..Outcome::default()
    }
}
