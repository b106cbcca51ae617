//! Checking a sum of `f32`s. Each addition rounds, so the result depends on their order, and no
//! exact comparison can be right.

use anyhow::Result;

use super::Verdict;
use crate::error::bad_input;

/// The most that one `f32` operation errs by, relative to its result.
const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;
/// The most that it errs by outright, when its result is too small for that.
const UNDERFLOW: f64 = f32::MIN_POSITIVE as f64 * ROUNDING;

pub struct ExactSum {
    sum: f64,
    magnitude: f64,
    terms: usize,
}

impl ExactSum {
    pub fn of(terms: impl ExactSizeIterator<Item = f64>) -> Result<Self> {
        let count = terms.len();
        // Kahan's sum: over 2^28 terms, even f64 would drift by as much as an f32 rounding.
        let (mut sum, mut lost, mut magnitude) = (0.0, 0.0, 0.0);
        for term in terms {
            let next = sum + (term - lost);
            (sum, lost) = (next, (next - sum) - (term - lost));
            magnitude += term.abs();
        }
        if magnitude > f64::from(f32::MAX) / 2.0 {
            return Err(bad_input!(
                "these numbers are too large: their sum could overflow a 32-bit float (about 3e38)"
            ));
        }
        Ok(Self {
            sum,
            magnitude,
            terms: count,
        })
    }

    /// Judges a library's sum, whose order we do not know: it is taken to use a thousand threads.
    pub fn judge_any_order(&self, found: f64) -> Verdict {
        self.judge(found, roundings_in_grid(self.terms, 1, 1024) + 32)
    }

    /// Judges a sum in which no term passed through more than `roundings` operations.
    pub fn judge(&self, found: f64, roundings: usize) -> Verdict {
        let relative = (roundings as f64 * ROUNDING.ln_1p()).exp_m1();
        Verdict::near(
            found,
            self.sum,
            relative * self.magnitude + self.terms as f64 * UNDERFLOW,
        )
    }
}

/// The most additions that a term passes through when each thread of a grid adds its share of
/// `terms`, and each block then adds its threads' sums as a tree.
pub fn roundings_in_grid(terms: usize, blocks: u32, threads: u32) -> usize {
    let in_thread = terms.div_ceil(blocks as usize * threads as usize);
    in_thread + threads.next_power_of_two().ilog2() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_catches_any_one_dropped_block() {
        let product = |i: usize| 2.0 * (i * i) as f64;
        let exact = ExactSum::of((0..33_792).map(product)).unwrap();
        let roundings = roundings_in_grid(33_792, 32, 256) + 16;
        assert!(exact.judge(25_723_564_731_392.0, 0).ok);
        for dropped in 0..32 {
            let kept = (0..33_792).filter(|i| i / 256 % 32 != dropped);
            assert!(!exact.judge(kept.map(product).sum(), roundings).ok);
        }
    }
}
