//! Not an exercise: this shows your files to rust-analyzer. The compiler and rustfmt see an empty
//! crate here, so a broken exercise troubles neither.

#![no_std]
#![cfg(rust_analyzer)]

macro_rules! exercises {
    ($($name:ident)*) => { $(pub mod $name;)* };
}

exercises! {
    first_index
    one_too_many
    mirror
    any_grid
    safe_add
    reverse
    safe_rotate
    carve
    lost_updates
    histogram
    lock
    last_block
    tree_sum
    split_barrier
    safe_tree
    warp_sum
    darts
    idle_lanes
    in_step
    coalesce
    banks
    edges
    halo
    refill
    across_blocks
    safe_plate
    carries
    pitched_rows
    fuse
    rectangles
    tiled_product
    four_cells
    fragments
    scan
    offsets
    keep_odd
    vote
    in_order
    compare_swap
    split_bit
    overflow
    one_pass
    leftovers
}
