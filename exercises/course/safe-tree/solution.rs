//! A split lets each thread below `half` write its own cell, while all may read the cells above.

use warpwise_kit::prelude::*;

#[kernel]
pub fn safe_tree(values: &[u32], largest: PerBlock<u32>, cells: Shared<[u32; MAX_BLOCK]>) {
    let value: u32 = values.get(global_id()).copied().unwrap_or(0);
    let mut cells: Filled<u32> = cells.fill_own(value);

    for half in halvings(threads().next_power_of_two()) {
        if let (Some(mine), upper) = sync(cells.split(half))
            && let Some(&other) = upper.get(me() + half)
        {
            *mine = other.max(*mine);
        }
    }
    let all: &[u32] = sync(cells);
    if let Some(own) = largest.own() {
        *own = all[0];
    }
}
