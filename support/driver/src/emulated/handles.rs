use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::failure::{Failure, Result};

/// Objects of one kind. A handle looks like a pointer but is only a number, never used twice, so
/// one that is stale or from another context is an error rather than a wild access.
pub struct Handles<T> {
    kind: &'static str,
    objects: HashMap<u64, T>,
}

impl<T> Handles<T> {
    pub fn of(kind: &'static str) -> Self {
        let objects = HashMap::new();
        Self { kind, objects }
    }

    pub fn insert(&mut self, object: T) -> u64 {
        // The smallest numbers stand for contexts and default streams.
        static NEXT: AtomicU64 = AtomicU64::new(0x100);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        self.objects.insert(number, object);
        number
    }

    pub fn get(&mut self, handle: u64) -> Result<&mut T> {
        let object = self.objects.get_mut(&handle);
        object.ok_or_else(|| Failure::invalid_handle(self.kind))
    }

    pub fn remove(&mut self, handle: u64) -> Result<T> {
        let object = self.objects.remove(&handle);
        object.ok_or_else(|| Failure::invalid_handle(self.kind))
    }

    pub fn all(&mut self) -> impl Iterator<Item = &mut T> {
        self.objects.values_mut()
    }
}
