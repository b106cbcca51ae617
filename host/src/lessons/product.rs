//! What the two lessons on the matrix product share: the factors, and the check of their product.

use cust::memory::DeviceCopy;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use warpwise_harness::input::check_extent;

use super::prelude::*;
use super::sizes::cut_down;

/// The factors' cells are whole numbers of at most this size. A half holds each, and a float each sum
/// of the `MOST_TERMS`, so a right product is exact in whatever order it was added.
const LARGEST: i8 = 31;
const MOST_TERMS: usize = 16_384;
const _: () = assert!((LARGEST as usize).pow(2) * MOST_TERMS < 1 << f32::MANTISSA_DIGITS);

pub const KNOBS: &[Knob] = &[
    Knob::Size("terms", 0..=MOST_TERMS),
    Knob::Extent,
    Knob::Seed,
];

/// `a` has `height` rows of `depth`, and `b` has `depth` rows of `width`.
pub struct Problem {
    width: u32,
    height: u32,
    depth: u32,
    a: Vec<i8>,
    b: Vec<i8>,
    /// Odd and random, one for each column of the product.
    weights: Vec<i64>,
    /// What each row of the product adds up to, with those weights.
    row_sums: Vec<i64>,
}

impl Problem {
    /// The sums have as many terms as the shorter side of the product has cells, unless `--size` says otherwise.
    pub fn new(lab: &Lab) -> Result<Self> {
        let usual: Xy = cut_down(lab, (2048, 2048), (256, 256), (256, 256));
        let (width, height): Xy = lab.settings.extent_or(usual.0, usual.1);
        let has_no_sides: bool = lab.settings.width.or(lab.settings.height).is_none();
        let is_cut_down: bool = lab.gpu.is_emulated() && has_no_sides;
        lab.note_if_cut_down(is_cut_down, "--width 2048 --height 2048");
        let usual_depth: u32 = if is_cut_down {
            lab.sized(128, 64)
        } else {
            width.min(height)
        };
        let depth: u32 = lab
            .settings
            .size()
            .map_or(usual_depth, |terms: usize| terms as u32);
        if depth == 0 {
            lab.note(
                "A sum of no terms is 0, so the product is cleared and no kernel is launched.",
            );
        } else {
            check_extent(depth, height)?;
            check_extent(width, depth)?;
        }
        Ok(Self::random([width, height, depth], lab.settings.random()))
    }

    fn random([width, height, depth]: [u32; 3], mut random: Xoshiro256PlusPlus) -> Self {
        let [a, b]: [Vec<i8>; 2] = [height * depth, depth * width].map(|len: u32| {
            (0..len)
                .map(|_: u32| random.random_range(-LARGEST..=LARGEST))
                .collect()
        });
        let weights: Vec<i64> = (0..width)
            .map(|_: u32| random.random::<i64>() | 1)
            .collect();
        let row_sums: Vec<i64> = times(&a, height, &times(&b, depth, &weights));
        Self {
            width,
            height,
            depth,
            a,
            b,
            weights,
            row_sums,
        }
    }

    pub fn sides(&self) -> [u32; 3] {
        [self.width, self.height, self.depth]
    }

    /// `a` and `b`, on the device.
    pub fn upload<T: DeviceCopy>(&self, convert: impl Fn(i8) -> T) -> Result<[DeviceBuffer<T>; 2]> {
        let upload = |cells: &[i8]| {
            DeviceBuffer::from_slice(
                &cells
                    .iter()
                    .map(|&cell: &i8| convert(cell))
                    .collect::<Vec<T>>(),
            )
        };
        Ok([upload(&self.a)?, upload(&self.b)?])
    }

    /// A block for each tile of the product.
    pub fn grid(&self, tile_width: usize, tile_height: usize) -> Xy {
        grid_over(
            self.width,
            self.height,
            (tile_width as u32, tile_height as u32),
        )
    }

    pub fn multiplications(&self) -> usize {
        self.width as usize * self.height as usize * self.depth as usize
    }

    /// Has `multiply` fill a product for each variant, and judges that. The peer needs no `multiply`.
    pub fn compare<T: DeviceCopy>(
        &self,
        lab: &Lab,
        factors: [&DeviceBuffer<T>; 2],
        multiply: impl Fn(&Trial, &mut DeviceBuffer<f32>) -> Result<f64>,
    ) -> Result<()> {
        let [width, height, depth]: [u32; 3] = self.sides();
        let case: String = format!("{width}x{height}x{depth}");
        let mut found: Vec<f32> = vec![0.0; (width * height) as usize];
        lab.compare(&case, self.multiplications(), |trial: &Trial| {
            let mut product: DeviceBuffer<f32> = poisoned(found.len())?;
            match trial.variant {
                // A kernel's `Matrix` cannot be empty.
                _ if depth == 0 => trial.time(|| Ok(product.set_zero()?))?,
                "cublas" => trial.time_cublas_product(factors, &mut product, self.sides())?,
                _ => multiply(trial, &mut product)?,
            };
            product.copy_to(&mut found)?;
            Ok(self.judge(&found))
        })
    }

    /// Freivalds' test: `(a × b) × weights` must be `a × (b × weights)`, which takes no more time than
    /// reading the matrices. Only a row that fails it is worked out in full, to name the wrong cell.
    fn judge(&self, product: &[f32]) -> Verdict {
        let passes = |row: &[f32], sum: i64| {
            let is_whole = |&cell: &f32| cell as i32 as f32 == cell;
            row.iter().all(is_whole)
                && weighted(row.iter().map(|&cell: &f32| cell as i64), &self.weights) == sum
        };
        let rows = product.chunks(self.width as usize).zip(&self.row_sums);
        for (y, (row, &sum)) in rows.enumerate() {
            if !passes(row, sum) {
                let Verdict { shown, .. }: Verdict = Verdict::all_equal(row, &self.exact_row(y));
                return Verdict::new(false, y * row.len(), format!("in row {y}, {shown}"));
            }
        }
        Verdict::new(
            true,
            product.len(),
            format!("all {} right", grouped(product.len())),
        )
    }

    fn exact_row(&self, y: usize) -> Vec<f32> {
        let (width, depth): (usize, usize) = (self.width as usize, self.depth as usize);
        let term = |x: usize, k: usize| {
            f32::from(self.a[y * depth + k]) * f32::from(self.b[k * width + x])
        };
        (0..width)
            .map(|x: usize| (0..depth).map(|k: usize| term(x, k)).sum())
            .collect()
    }
}

/// A matrix of this `height` times a column.
fn times(matrix: &[i8], height: u32, column: &[i64]) -> Vec<i64> {
    let rows = (0..height as usize).map(|y: usize| &matrix[y * column.len()..][..column.len()]);
    rows.map(|row: &[i8]| weighted(row.iter().map(|&cell: &i8| cell.into()), column))
        .collect()
}

fn weighted(row: impl Iterator<Item = i64>, weights: &[i64]) -> i64 {
    let terms = row
        .zip(weights)
        .map(|(cell, &weight): (i64, &i64)| cell.wrapping_mul(weight));
    terms.fold(0, i64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_test_finds_any_one_wrong_cell_and_any_two_that_changed_places() {
        let problem = Problem::random([7, 5, 11], Xoshiro256PlusPlus::seed_from_u64(1));
        let right: Vec<f32> = (0..5).flat_map(|y| problem.exact_row(y)).collect();
        assert!(problem.judge(&right).ok);
        for cell in 0..right.len() {
            for error in [1.0, -0.25, f32::NAN, f32::INFINITY] {
                let mut wrong = right.clone();
                wrong[cell] += error;
                let verdict = problem.judge(&wrong);
                let place = format!("in row {}, element {} is", cell / 7, cell % 7);
                assert!(
                    !verdict.ok && verdict.shown.starts_with(&place),
                    "{}",
                    verdict.shown
                );
            }
            let mut swapped = right.clone();
            swapped.swap(0, cell);
            assert_eq!(problem.judge(&swapped).ok, swapped == right);
        }
    }
}
