//! Make safe: each block should leave the largest of its own stretch of `values` in `largest`. Do
//! it as a tree, and without `unsafe`.
//!
//! In each round, some threads write cells while others read them. A view from `sync` allows only
//! what cannot race, and the one that this kernel asks for allows no writing. Ask for a better one.

use warpwise_kit::prelude::*;

#[kernel]
pub fn safe_tree(values: &[u32], largest: PerBlock<u32>, cells: Shared<[u32; MAX_BLOCK]>) {
    let value: u32 = values.get(global_id()).copied().unwrap_or(0);
    let mut cells: Filled<u32> = cells.fill_own(value);

    for half in halvings(threads().next_power_of_two()) {
        let all: &[u32] = sync(cells.read());
        if me() < half && me() + half < threads() {
            all[me()] = all[me()].max(all[me() + half]);
        }
    }
    let all: &[u32] = sync(cells);
    if let Some(own) = largest.own() {
        *own = all[0];
    }
}
