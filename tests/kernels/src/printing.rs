use warpwise_kit::prelude::*;

/// Printing a split point must not cost the proof that all threads agree on it.
#[kernel]
pub fn print_a_split(at: usize, rows: Matrix<u8>, warp: Warp, cells: Shared<[u32; 32]>) {
    if me() == 0 {
        println!("at {at:02}, 100% of {rows:?}");
    }
    let mut cells = cells.fill_own(warp.lane() as u32);
    if let (Some(mine), upper) = sync(cells.split(at)) {
        print!("{mine} and {:?}", upper.get(at));
        println!();
    }
}
