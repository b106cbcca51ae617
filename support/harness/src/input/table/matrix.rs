//! Numbers that come with their shape, and with nothing else.

use warpwise_words::grouped;

use super::Problem;

pub struct Matrix<T> {
    /// Row by row, and never empty. A flat list is one row.
    pub values: Vec<T>,
    width: usize,
}

impl<T: Copy> Matrix<T> {
    pub fn new(values: Vec<T>, width: usize) -> Result<Self, Problem> {
        if values.is_empty() {
            return Err(Problem::no_numbers());
        }
        Ok(Self { values, width })
    }

    pub fn transposed(self) -> Self {
        let column = |x: usize| self.values[x..].iter().step_by(self.width).copied();
        Self {
            values: (0..self.width).flat_map(column).collect(),
            width: self.height(),
        }
    }

    pub fn into_series(self) -> Result<Vec<T>, Problem> {
        if self.width > 1 && self.height() > 1 {
            return Err(self.is_not("one column or one row"));
        }
        Ok(self.values)
    }

    pub fn rows_of<const N: usize>(&self) -> Result<impl Iterator<Item = [T; N]>, Problem> {
        if self.width != N {
            return Err(self.is_not(&format!("{N} columns")));
        }
        Ok(self.values.as_chunks().0.iter().copied())
    }

    fn height(&self) -> usize {
        self.values.len() / self.width
    }

    fn is_not(&self, expected: &str) -> Problem {
        let (height, width): (String, String) = (grouped(self.height()), grouped(self.width));
        Problem::anywhere(format!(
            "expected {expected} of numbers, found a matrix of {height} × {width}"
        ))
    }
}
