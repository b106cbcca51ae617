//! Numbers that come with their shape, and with nothing else.

use warpwise_words::grouped;

use super::Problem;

pub struct Matrix<T> {
    /// Row by row, and never empty.
    pub values: Vec<T>,
    /// The outermost side first.
    pub shape: Vec<usize>,
}

impl<T: Copy> Matrix<T> {
    /// A single row is a flat list.
    pub fn new(values: Vec<T>, width: usize) -> Result<Self, Problem> {
        let shape: Vec<usize> = match values.len().checked_div(width) {
            None | Some(1) => vec![width],
            Some(height) => vec![height, width],
        };
        Self::shaped(values, shape)
    }

    pub fn shaped(values: Vec<T>, shape: Vec<usize>) -> Result<Self, Problem> {
        if values.is_empty() {
            return Err(Problem::no_numbers());
        }
        Ok(Self { values, shape })
    }

    /// With its sides in the opposite order.
    pub fn transposed(self) -> Self {
        let source = |mut index: usize| {
            self.shape.iter().fold(0, |source: usize, &side: &usize| {
                let along: usize = index % side;
                index /= side;
                source * side + along
            })
        };
        Self {
            values: (0..self.values.len())
                .map(|index: usize| self.values[source(index)])
                .collect(),
            shape: self.shape.iter().rev().copied().collect(),
        }
    }

    pub fn into_series(self) -> Result<Vec<T>, Problem> {
        if !self.shape.contains(&self.values.len()) {
            return Err(self.is_not("one column or one row"));
        }
        Ok(self.values)
    }

    pub fn rows_of<const N: usize>(&self) -> Result<impl Iterator<Item = [T; N]>, Problem> {
        if self.shape.len() > 2 || self.shape.last() != Some(&N) {
            return Err(self.is_not(&format!("{N} columns")));
        }
        Ok(self.values.as_chunks().0.iter().copied())
    }

    fn is_not(&self, expected: &str) -> Problem {
        let found: String = match self.shape[..] {
            [width] => format!("a matrix of 1 × {}", grouped(width)),
            [height, width] => format!("a matrix of {} × {}", grouped(height), grouped(width)),
            _ => format!("an array of {} dimensions", self.shape.len()),
        };
        Problem::anywhere(format!("expected {expected} of numbers, found {found}"))
    }
}
