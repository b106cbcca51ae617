//! Each output is a weighted sum of the inputs around it. A signal is a picture one row high.
//!
//! - `block-per-output`: a thread for each weight. Most of the time goes on starting blocks.
//! - `checked`: a thread loops over the weights, and checks both indices every time.
//! - `thread-per-output`: the same with the checks made once. Neighbours load the same inputs again.
//! - `tiled`: a block loads its inputs once, into shared memory. The filter is in constant memory.

use bytemuck::{Pod, Zeroable};
use warpwise_kit::prelude::*;

/// Enough for a 5×5 filter.
pub const MOST_WEIGHTS: usize = 25;

#[constant]
pub static FILTER: [f32; MOST_WEIGHTS];

/// The filter's sides, which are odd. A struct is passed by value.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Sides {
    pub width: u32,
    pub height: u32,
}

impl Sides {
    /// Where the filter's first weight falls when its middle is at `(x, y)`.
    fn corner(self, x: u32, y: u32) -> (i32, i32) {
        (
            x as i32 - (self.width / 2) as i32,
            y as i32 - (self.height / 2) as i32,
        )
    }

    /// The sum over the filter of `product(across, down)`.
    fn sum(self, product: impl Fn(u32, u32) -> f32) -> f32 {
        let mut sum: f32 = 0.0;
        for down in 0..self.height {
            for across in 0..self.width {
                sum += product(across, down);
            }
        }
        sum
    }
}

/// The grid has the shape of the picture, and a block that of the filter.
#[kernel(dimensions = 2)]
pub fn convolve_block_per_output(
    input: &[f32],
    filter: &[f32],
    output: PerBlock<f32>,
    products: Shared<[f32; MOST_WEIGHTS]>,
) {
    let input: Matrix<f32> = Matrix::new(input, thread::grid_dim_x(), thread::grid_dim_y());
    let x: u32 = thread::block_idx_x() + thread::thread_idx_x();
    let y: u32 = thread::block_idx_y() + thread::thread_idx_y();
    let (width, height): (u32, u32) = (thread::block_dim_x(), thread::block_dim_y());
    let (x, y): (i32, i32) = Sides { width, height }.corner(x, y);

    let products: Filled<f32> = products.fill_own(filter[me()] * input.clamped(x, y));
    let products: &[f32] = sync(products);
    if let Some(output) = output.own() {
        *output = products.iter().sum();
    }
}

#[kernel(same_len(input, output))]
pub fn convolve_checked(input: &[f32], filter: &[f32], output: PerPixel<f32>, sides: Sides) {
    let (width, height): (u32, u32) = output.size();
    let Some((x, y, output)) = output.own() else {
        return;
    };
    let (left, top): (i32, i32) = sides.corner(x, y);
    *output = sides.sum(|across, down| {
        // Beyond a border, the nearest pixel inside stands in.
        let x: u32 = (left + across as i32).min(width as i32 - 1).max(0) as u32;
        let y: u32 = (top + down as i32).min(height as i32 - 1).max(0) as u32;
        filter[(down * sides.width + across) as usize] * input[(y * width + x) as usize]
    });
}

/// As `convolve_checked`, where two checks for one multiplication cost too much. A `Matrix` checks
/// its size once, and then the compiler can see that the loops stay inside.
#[kernel(same_len(input, output))]
pub fn convolve_thread_per_output(
    input: &[f32],
    filter: &[f32],
    output: PerPixel<f32>,
    sides: Sides,
) {
    let (width, height): (u32, u32) = output.size();
    let input: Matrix<f32> = Matrix::new(input, width, height);
    let filter: Matrix<f32> = Matrix::new(filter, sides.width, sides.height);
    // Or else the compiler would test for each row whether it is empty.
    assert!(sides.width > 0);
    let Some((x, y, output)) = output.own() else {
        return;
    };
    let (left, top): (i32, i32) = sides.corner(x, y);
    *output = sides.sum(|across, down| {
        filter[(across, down)] * input.clamped(left + across as i32, top + down as i32)
    });
}

/// The launch reserves a float for each cell of the tile: the block's own pixels, and a halo around
/// them as far as the filter reaches.
#[kernel(same_len(input, output))]
pub fn convolve_tiled(input: &[f32], output: PerPixel<f32>, sides: Sides, tile: Shared<[f32]>) {
    let (width, height): (u32, u32) = output.size();
    let input: Matrix<f32> = Matrix::new(input, width, height);
    let filter: Matrix<f32> = Matrix::new(&*FILTER, sides.width, sides.height);
    let (me_x, me_y): (u32, u32) = (thread::thread_idx_x(), thread::thread_idx_y());
    let (columns, rows): (u32, u32) = (thread::block_dim_x(), thread::block_dim_y());
    let (wide, high): (u32, u32) = (columns + sides.width - 1, rows + sides.height - 1);

    // The tile has more cells than the block has threads, so some threads load several.
    let (left, top): (i32, i32) = sides.corner(
        thread::block_idx_x() * columns,
        thread::block_idx_y() * rows,
    );
    let tile: FilledTile<f32> = tile.fill_rows(wide, high, |across, down| {
        input.clamped(left + across as i32, top + down as i32)
    });
    let tile: Matrix<f32> = sync(tile);

    // Only now may a thread outside the picture stand by: it had cells to load.
    if let Some((_, _, output)) = output.own() {
        let under: Matrix<f32> = tile.window(me_x, me_y, sides.width, sides.height);
        *output = sides.sum(|across, down| filter[(across, down)] * under[(across, down)]);
    }
}
