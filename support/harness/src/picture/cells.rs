//! Rows of numbered cells with lines between them.

use std::fmt::Display;

use super::{Canvas, ink::Colour};

const HEIGHT: i32 = 24;

/// From a cell of one row to a cell of the next.
pub type Move = (usize, usize);

/// Where the cells of every row stand, in pixels.
pub struct Cells {
    left: i32,
    width: i32,
}

impl Cells {
    /// Rows of `len` cells that fill a legible picture, after names of this many letters.
    pub const fn new(letters: i32, len: usize) -> Self {
        let left: i32 = 7 * letters + 16;
        let width: i32 = (Canvas::LEGIBLE_WIDTH - left - 6) / len as i32;
        Self { left, width }
    }

    /// Where a row of `len` cells ends.
    fn right(&self, len: usize) -> i32 {
        self.left + len as i32 * self.width
    }

    pub fn row(
        &self,
        canvas: &mut Canvas,
        top: i32,
        name: &str,
        cells: impl IntoIterator<Item = (impl Display, Colour)>,
    ) {
        canvas.label_before((self.left - 8, top + HEIGHT / 2), name);
        for (i, (text, colour)) in cells.into_iter().enumerate() {
            let corner: (i32, i32) = (self.right(i) + 2, top);
            canvas.cell(corner, self.width - 4, HEIGHT, colour, &text.to_string());
        }
    }

    /// Between the rows that have these `tops`.
    pub fn line(&self, canvas: &mut Canvas, tops: [i32; 2], (from, to): Move, colour: Colour) {
        let start: (i32, i32) = (self.middle(from), tops[0] + HEIGHT);
        canvas.line(start, (self.middle(to), tops[1] - 1), 2, colour);
    }

    fn middle(&self, cell: usize) -> i32 {
        self.right(cell) + self.width / 2
    }
}
