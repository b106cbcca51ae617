//! Make safe: one block should move each of `values` one place to the left, and the first to the
//! end. From 3, 1, 4, 5 it makes 1, 4, 5, 3. There is one thread an element.
//!
//! This has the mistake of `reverse`, but on the safe types, so it does not even compile. Read what
//! the compiler says, and put it right without `unsafe`.

use warpwise_kit::prelude::*;

#[kernel(one_block)]
pub fn safe_rotate(values: PerThread<u32>, copy: Shared<[u32; MAX_BLOCK]>) {
    let mine: &mut u32 = values.own().expect("there is an element for each thread");
    let copy: Filled<u32> = copy.fill_own(*mine);
    *mine = copy[(me() + 1) % threads()];
}
