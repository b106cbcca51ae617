//! What a fetch makes of a texel's bits. NVIDIA documents none of the roundings: they are an H200's.

use super::half::{exponent_of, two_to};
use super::sampling::WHOLE;
use super::{Integer, flush};
use crate::memory::{TexelKind, Texture};

const GREATEST_HALF: f64 = 65504.0;

/// One channel of a texture.
#[derive(Clone, Copy)]
pub struct Channel {
    kind: TexelKind,
    is_normalised: bool,
}

/// A channel's bits and their weight. Both are zero for a texel that takes no part.
pub type Term = (u32, u32);

impl Channel {
    #[inline(always)]
    pub fn of(texture: &Texture) -> Self {
        let kind: TexelKind = texture.format.kind;
        Self {
            kind,
            is_normalised: texture.gives_floats() && !kind.is_float(),
        }
    }

    /// How it is loaded.
    #[inline(always)]
    pub fn integer(self) -> Integer {
        Integer {
            bits: 8 * self.kind.bytes(),
            is_signed: matches!(self.kind, TexelKind::I32 | TexelKind::I16 | TexelKind::I8),
        }
    }

    /// Whether a fetch gives anything but the bits as they are loaded.
    #[inline(always)]
    pub fn is_converted(self) -> bool {
        self.is_normalised || self.kind == TexelKind::F16
    }

    /// For a channel that is converted.
    #[inline(always)]
    pub fn convert(self, bits: u32) -> u32 {
        match self.kind {
            TexelKind::F16 => widen(bits),
            _ => fraction((bits as i32).into(), self.greatest()),
        }
    }

    /// The bits of a texel that has the border's colour.
    pub fn border(self, colour: u32) -> u32 {
        let number: f64 = f32::from_bits(colour).into();
        if self.kind == TexelKind::F16 {
            return narrow(colour);
        } else if !self.is_normalised {
            return self.integer().extend(colour.into()) as u32;
        }
        // It is first cut to four bits more than the texel has. A tie then goes towards zero.
        let least: f64 = if self.integer().is_signed { -1.0 } else { 0.0 };
        let scale: i64 = 16 * (self.greatest() + 1);
        let cut: i64 = (number.clamp(least, 1.0) * scale as f64) as i64;
        (cut.signum() * ((cut.abs() * self.greatest() + scale / 2 - 1) / scale)) as u32
    }

    /// For floats or normalised integers. The first four terms are one slice of a volume, and any others the next.
    #[inline(always)]
    pub fn blend(self, terms: &[Term]) -> u32 {
        if self.kind.is_float() {
            return self.blend_floats(terms);
        }
        let product =
            |&(bits, weight): &Term| self.integer().extend(bits.into()) as i64 * i64::from(weight);
        let sum: i64 = terms.iter().map(product).sum();
        let rounded = |sum: i64| (sum + i64::from(WHOLE / 2)).div_euclid(WHOLE.into());
        // Bytes are blended to 16 bits.
        match self.kind {
            TexelKind::U8 => fraction(rounded(sum * 0x101), u16::MAX.into()),
            TexelKind::I8 => fraction(sum + (((sum >> 4) + (sum >> 12) + 4) >> 3), i16::MAX.into()),
            _ => fraction(rounded(sum), self.greatest()),
        }
    }

    /// Every step is exact in an `f64`, except where it says how it rounds.
    #[inline(always)]
    fn blend_floats(self, terms: &[Term]) -> u32 {
        let is_half: bool = self.kind == TexelKind::F16;
        let (digits, nan): (i32, u32) = if is_half {
            (11, 0x7FFF_E000)
        } else {
            (24, 0x7FFF_FFFF)
        };
        let value = |bits: u32| {
            f64::from(f32::from_bits(if is_half {
                widen(bits)
            } else {
                flush(bits)
            }))
        };

        // A slice's texels keep four bits below the last of its greatest.
        let (mut sums, mut top): ([f64; 2], i32) = ([-0.0; 2], i32::MIN);
        for (sum, slice) in sums.iter_mut().zip(terms.chunks(4)) {
            let used = slice.iter().filter(|(_, weight): &&Term| *weight != 0);
            let powers = used
                .clone()
                .map(|&(bits, _): &Term| power_above(value(bits)));
            let Some(power) = powers.max() else { continue };
            for &(bits, weight) in used {
                *sum += cut(value(bits), power - digits - 4, f64::trunc) * f64::from(weight);
            }
            top = top.max(power);
        }
        // The slices are lined up in steps of four bits.
        let last: i32 = ((top + 2) | 3) - digits - 17;
        let [near, far]: [f64; 2] =
            sums.map(|sum: f64| cut(sum / f64::from(WHOLE), last, f64::floor));
        // An infinity or a NaN counts even if its weight was rounded to nothing.
        let values = terms.iter().map(|&(bits, _): &Term| value(bits));
        let sum: f64 = near + far + values.filter(|one: &f64| !one.is_finite()).sum::<f64>();
        let power: i32 = if is_half {
            power_above(sum).max(-13)
        } else {
            power_above(sum)
        };
        match cut(sum, power - digits, f64::round) as f32 {
            result if result.is_nan() => nan,
            result => flush(result.to_bits()),
        }
    }

    #[inline(always)]
    fn greatest(self) -> i64 {
        (self.integer().mask() >> u32::from(self.integer().is_signed)) as i64
    }
}

#[inline(always)]
fn fraction(number: i64, greatest: i64) -> u32 {
    (number as f32 / greatest as f32).max(-1.0).to_bits()
}

/// The least power of two that is above the number's size, kept near those that an `f32` has.
#[inline(always)]
fn power_above(number: f64) -> i32 {
    (exponent_of(number) + 1).clamp(-200, 200)
}

/// Rounds to a multiple of two to the `power`.
#[inline(always)]
fn cut(number: f64, power: i32, round: impl Fn(f64) -> f64) -> f64 {
    round(number * two_to(-power)) * two_to(power)
}

/// What an `f16`'s bits must be multiplied by, once they stand where an `f32`'s do.
const HALF_SCALE: f32 = (1_u128 << 112) as f32;

/// From `f16` to `f32`. Unlike `cvt`, it keeps a NaN's bits.
#[inline(always)]
fn widen(half: u32) -> u32 {
    let size: u32 = (half & 0x7FFF) << 13;
    (half & 0x8000) << 16
        | match half & 0x7C00 {
            0x7C00 => size | f32::INFINITY.to_bits(),
            _ => (f32::from_bits(size) * HALF_SCALE).to_bits(),
        }
}

/// The reverse, towards zero.
fn narrow(single: u32) -> u32 {
    let size: f64 = f32::from_bits(single).abs().into();
    let kept: u32 = if size.is_finite() {
        (cut(size.min(GREATEST_HALF), -24, f64::trunc) as f32 / HALF_SCALE).to_bits()
    } else {
        single
    };
    single >> 16 & 0x8000 | kept >> 13 & 0x7FFF
}
