use std::collections::{BTreeMap, BTreeSet};

const ALIGN: u64 = 16;

/// The bookkeeping behind `malloc` and `free` in a kernel. The bytes are an ordinary buffer.
#[derive(Clone)]
pub struct Heap {
    /// The start and the requested size of each allocation.
    taken: BTreeMap<u64, u64>,
    /// The start and size of each gap, and the same by size.
    gaps: BTreeMap<u64, u64>,
    gaps_by_size: BTreeSet<(u64, u64)>,
}

impl Heap {
    pub fn new(base: u64, bytes: u64) -> Self {
        let mut heap = Self {
            taken: BTreeMap::new(),
            gaps: BTreeMap::new(),
            gaps_by_size: BTreeSet::new(),
        };
        heap.add_gap(base, bytes);
        heap
    }

    pub fn allocate(&mut self, bytes: u64) -> Option<u64> {
        let needed = padded(bytes)?;
        let &(size, start) = self.gaps_by_size.range((needed, 0)..).next()?;
        self.remove_gap(start);
        self.add_gap(start + needed, size - needed);
        self.taken.insert(start, bytes);
        Some(start)
    }

    /// `None` if no allocation starts at `address`.
    pub fn free(&mut self, address: u64) -> Option<()> {
        let mut end = address + padded(self.taken.remove(&address)?)?;
        end += self.remove_gap(end);
        let start = match self.gaps.range(..address).next_back() {
            Some((&start, &size)) if start + size == address => start,
            _ => address,
        };
        self.remove_gap(start);
        self.add_gap(start, end - start);
        Some(())
    }

    /// Whether the range lies within one allocation.
    pub fn holds(&self, address: u64, bytes: u64) -> bool {
        let allocation = self.taken.range(..=address).next_back();
        allocation.is_some_and(|(start, size)| address + bytes <= start + size)
    }

    fn add_gap(&mut self, start: u64, size: u64) {
        if size > 0 {
            self.gaps.insert(start, size);
            self.gaps_by_size.insert((size, start));
        }
    }

    /// Returns the gap's size, or 0 if none starts there.
    fn remove_gap(&mut self, start: u64) -> u64 {
        let size = self.gaps.remove(&start).unwrap_or(0);
        self.gaps_by_size.remove(&(size, start));
        size
    }
}

/// Leaves at least a byte after each allocation, so that one element too many is noticed.
fn padded(bytes: u64) -> Option<u64> {
    bytes.checked_add(1)?.checked_next_multiple_of(ALIGN)
}
