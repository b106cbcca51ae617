//! One thread looks through all the cells, which needs no view to write.

use warpwise_kit::prelude::*;

#[kernel]
pub fn safe_tree(values: &[u32], largest: PerBlock<u32>, cells: Shared<[u32; MAX_BLOCK]>) {
    let all: &[u32] = sync(cells.fill_own(values.get(global_id()).copied().unwrap_or(0)));
    if let Some(own) = largest.own() {
        *own = all.iter().copied().fold(0, u32::max);
    }
}
