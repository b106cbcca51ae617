/// Limits that keep any kernel from running for ever or exhausting the host's memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Budgets {
    /// All allocations and module variables together.
    pub memory_bytes: u64,
    /// What `malloc` in a kernel can hand out. Fixed once a kernel has used the heap.
    pub heap_bytes: u64,
    /// One thread's registers (8 bytes each) and local memory, over all its open calls.
    pub stack_bytes: u64,
    /// The registers, local memory and shared memory of the blocks that wait for other blocks.
    pub resident_bytes: u64,
    /// What one launch may print.
    pub printed_bytes: u64,
    /// What the checker may remember of one launch.
    pub checker_bytes: u64,
    /// Warp instructions in one block, or in all that take turns while none of them finishes.
    pub block_instructions: u64,
    /// Warp instructions in one launch.
    pub launch_instructions: u64,
    /// Warp instructions spent waiting for a value in memory while no thread changes any.
    pub waiting_instructions: u64,
    /// Host threads to run blocks on; 0 means one for each core.
    pub workers: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            memory_bytes: 4 << 30,
            heap_bytes: 8 << 20,
            stack_bytes: 256 << 10,
            resident_bytes: 512 << 20,
            printed_bytes: 16 << 20,
            checker_bytes: 2 << 30,
            block_instructions: 2_000_000_000,
            launch_instructions: 50_000_000_000,
            waiting_instructions: 10_000_000,
            workers: 0,
        }
    }
}

impl Budgets {
    /// For kernels that are under suspicion: an endless loop should end in seconds, not minutes.
    pub fn impatient() -> Self {
        Self {
            block_instructions: 50_000_000,
            ..Self::default()
        }
    }
}
