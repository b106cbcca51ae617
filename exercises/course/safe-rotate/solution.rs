//! Only the barrier gives a view of a filled array, so it cannot be forgotten.

use warpwise_kit::prelude::*;

#[kernel(one_block)]
pub fn safe_rotate(values: PerThread<u32>, copy: Shared<[u32; MAX_BLOCK]>) {
    let mine: &mut u32 = values.own().expect("there is an element for each thread");
    let copy: Filled<u32> = copy.fill_own(*mine);
    let copy: &[u32] = sync(copy);
    *mine = copy[(me() + 1) % threads()];
}
