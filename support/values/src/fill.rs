//! Numbers made by a rule: `ramp(1, 2)`, `random(0..1, seed=7)`, `integers(1..=6, seed=7)`.
//!
//! Users keep files of the results, so no rule may ever give other numbers than it does now.

use anyhow::{Context, Result, anyhow, bail, ensure};
use warpwise_harness::input::Number;

use crate::element::Element;

#[derive(Clone, Copy)]
pub enum Rule {
    WholeRamp {
        start: i128,
        step: i128,
    },
    RealRamp {
        start: f64,
        step: f64,
    },
    /// One of the `count` whole numbers from `low` on.
    Integers {
        low: i128,
        count: u128,
        seed: u64,
    },
    Reals {
        low: f64,
        high: f64,
        seed: u64,
    },
}

impl Rule {
    /// `None` if `text` names no rule. `len` elements must all fit their type.
    pub fn parse(element: &Element, text: &str, len: usize) -> Option<Result<Self>> {
        let (name, rest): (&str, &str) = text.split_once('(').unwrap_or((text, ")"));
        let inside = || {
            rest.strip_suffix(')')
                .with_context(|| format!("{name}( has no )"))
        };
        Some(match name.trim() {
            "ramp" => inside().and_then(|inside: &str| Self::ramp(element, inside, len)),
            "random" => {
                inside().and_then(|inside: &str| Self::random(element, inside, element.is_float()))
            }
            "integers" => inside().and_then(|inside: &str| Self::random(element, inside, false)),
            _ => return None,
        })
    }

    fn ramp(element: &Element, inside: &str, len: usize) -> Result<Self> {
        let (start, step): (&str, &str) = match inside.trim() {
            "" => ("0", "1"),
            _ => inside.split_once(',').unwrap_or((inside, "1")),
        };
        let first: Vec<u8> = element.number(start)?;
        let ramp: Self = match element.to_whole {
            Some(to_whole) => Self::WholeRamp {
                start: to_whole(&first),
                step: number::<i64>(step)?.into(),
            },
            None => Self::RealRamp {
                start: number(start)?,
                step: number(step)?,
            },
        };
        (ramp.element(element, len.saturating_sub(1)))
            .map_err(|cause: String| anyhow!("the ramp's last element {cause}"))?;
        Ok(ramp)
    }

    fn random(element: &Element, inside: &str, is_real: bool) -> Result<Self> {
        let parts = || {
            let (range, seed): (&str, &str) = inside.split_once(',')?;
            let seed: &str = seed.trim().strip_prefix("seed")?.trim().strip_prefix('=')?;
            Some((range.split_once("..")?, seed))
        };
        let ((low, high), seed): ((&str, &str), &str) =
            parts().context("give a range and a seed, as in random(0..10, seed=1)")?;
        let seed: u64 = number(seed)?;
        let (high, is_closed): (&str, bool) = (high.trim_start_matches('='), high.starts_with('='));
        if is_real {
            ensure!(
                !is_closed,
                "a range of floats leaves out its end: write .. for ..="
            );
            let end = |text: &str| {
                element
                    .number(text)
                    .map(|bytes: Vec<u8>| (element.to_real)(&bytes))
            };
            let (low, high): (f64, f64) = (end(low)?, end(high)?);
            ensure!((high - low).is_finite(), "the range is too wide");
            ensure!(low < high, "the range is empty");
            return Ok(Self::Reals { low, high, seed });
        }
        let (low, high): (i128, i128) = (whole(low)?, whole(high)? - i128::from(!is_closed));
        ensure!(low <= high, "the range is empty");
        for end in [low, high] {
            if let Err(cause) = (element.from_whole)(end) {
                bail!("the range has {end}, which {cause}");
            }
        }
        let count: u128 = high.abs_diff(low) + 1;
        ensure!(count <= 1 << 64, "the range is too wide");
        Ok(Self::Integers { low, count, seed })
    }

    /// The error continues a sentence about the element.
    pub fn element(self, element: &Element, index: usize) -> Result<Vec<u8>, String> {
        match self {
            Self::WholeRamp { start, step } => {
                (element.from_whole)(start.saturating_add(step * index as i128))
            }
            Self::RealRamp { start, step } => (element.from_real)(start + step * index as f64),
            Self::Integers { low, count, seed } => {
                let above: u128 = (u128::from(split_mix(seed, index)) * count) >> 64;
                (element.from_whole)(low + above as i128)
            }
            Self::Reals { low, high, seed } => {
                let fraction: f64 = (split_mix(seed, index) >> 11) as f64 / (1_u64 << 53) as f64;
                let bytes: Vec<u8> = (element.from_real)(low + (high - low) * fraction)?;
                // Rounding can reach the end, which the range leaves out.
                match (element.to_real)(&bytes) < high {
                    true => Ok(bytes),
                    false => (element.from_real)(low),
                }
            }
        }
    }
}

/// Output `index` of SplitMix64. It is written out here, since no crate promises its numbers for ever.
fn split_mix(seed: u64, index: usize) -> u64 {
    let state: u64 = seed.wrapping_add((index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mixed: u64 = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed: u64 = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

fn number<T: Number>(text: &str) -> Result<T> {
    T::from_decimal(text.trim()).map_err(|cause: String| anyhow!("{:?} {cause}", text.trim()))
}

fn whole(text: &str) -> Result<i128> {
    match text.trim().starts_with('-') {
        true => number::<i64>(text).map(i128::from),
        false => number::<u64>(text).map(i128::from),
    }
}
