//! Rows of numbered cells with lines between them, for the pictures of `scan`, `compact` and `sort`.

use std::fmt::Display;

use warpwise_harness::picture::{Canvas, ink::Colour};

const HEIGHT: i32 = 24;

/// From a cell of one row to a cell of the next.
pub type Move = (usize, usize);

/// Where the cells of every row stand, in pixels.
pub struct Cells {
    pub left: i32,
    pub width: i32,
}

impl Cells {
    /// Where a row of `len` cells ends.
    pub fn right(&self, len: usize) -> i32 {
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
            canvas.rectangle((self.right(i) + 2, top), self.width - 4, HEIGHT, colour);
            canvas.label_around((self.middle(i), top + HEIGHT / 2), &text.to_string());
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
