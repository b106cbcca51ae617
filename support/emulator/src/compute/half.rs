//! Floats of 16 bits. Arithmetic on them is done in `f64`, and rounded once.

use warpwise_ptx::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Half {
    fraction_bits: i32,
    /// That of the least normal number.
    pub least_exponent: i32,
}

const SIGN: u64 = 0x8000;
/// A GPU gives no other.
const NAN: u64 = 0x7FFF;

impl Half {
    pub const F16: Self = Self {
        fraction_bits: 10,
        least_exponent: -14,
    };
    pub const BF16: Self = Self {
        fraction_bits: 7,
        least_exponent: -126,
    };

    pub fn of(ty: Type) -> Option<Self> {
        match ty {
            Type::Float(16) => Some(Self::F16),
            Type::BrainFloat => Some(Self::BF16),
            _ => None,
        }
    }

    pub fn infinity(self) -> u64 {
        SIGN - (1 << self.fraction_bits)
    }

    /// Of the low 16 bits.
    #[inline]
    pub fn value(self, bits: u64) -> f64 {
        let magnitude: u64 = bits % SIGN;
        let steps_up: u64 = (magnitude >> self.fraction_bits).saturating_sub(1);
        let size: f64 = match magnitude.cmp(&self.infinity()) {
            std::cmp::Ordering::Greater => return f64::NAN,
            std::cmp::Ordering::Equal => f64::INFINITY,
            std::cmp::Ordering::Less => {
                let significand: u64 = magnitude - (steps_up << self.fraction_bits);
                significand as f64
                    * two_to(self.least_exponent + steps_up as i32 - self.fraction_bits)
            }
        };
        if bits & SIGN == 0 { size } else { -size }
    }

    /// Ties go to the even one.
    #[inline]
    pub fn nearest(self, value: f64) -> u64 {
        if value.is_nan() {
            return NAN;
        }
        let exponent: i32 = exponent_of(value).clamp(self.least_exponent, 1000);
        let significand: f64 =
            (value.abs() * two_to(self.fraction_bits - exponent)).round_ties_even();
        let steps_up: u64 = ((exponent - self.least_exponent) as u64) << self.fraction_bits;
        let magnitude: u64 = steps_up
            .saturating_add(significand as u64)
            .min(self.infinity());
        magnitude | if value.is_sign_negative() { SIGN } else { 0 }
    }

    /// Makes a subnormal number a zero of the same sign.
    pub fn flush(self, bits: u64) -> u64 {
        if bits & self.infinity() == 0 {
            bits & SIGN
        } else {
            bits
        }
    }

    /// Whether `value` would lie below the normal numbers, were it rounded to all its bits.
    pub fn underflows(self, value: f64) -> bool {
        self.value(self.nearest(2.0 * value)).abs() < two_to(self.least_exponent + 1)
    }

    #[inline(never)]
    pub fn add(self, is_pair: bool, registers: [u64; 2]) -> u64 {
        each_half(is_pair, registers, |[a, b]: [u64; 2]| {
            self.nearest(self.value(a) + self.value(b))
        })
    }
}

/// Applies `f` to the low halves of the registers, and for a pair to the high halves too.
#[inline]
pub fn each_half<const N: usize>(
    is_pair: bool,
    registers: [u64; N],
    f: impl Fn([u64; N]) -> u64,
) -> u64 {
    let at = |shift: u32| (f(registers.map(|bits: u64| bits >> shift & 0xFFFF)) & 0xFFFF) << shift;
    at(0) | if is_pair { at(16) } else { 0 }
}

#[inline]
pub fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

#[inline]
pub fn exponent_of(value: f64) -> i32 {
    (value.abs().to_bits() >> 52) as i32 - 1023
}
