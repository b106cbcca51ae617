//! Floating-point arithmetic in the rounding modes and formats that the host lacks.

use rustc_apfloat::ieee::{self, BFloat, Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};
use warpwise_ptx::Type;

use crate::compute::{Half, Value};
use crate::decode::Decoder;

/// Takes `.rn`, `.rz`, `.rm` or `.rp` followed by `suffix`.
pub fn take_mode(d: &mut Decoder, suffix: &str) -> Option<Round> {
    d.take_with(|name| match name.strip_suffix(suffix)? {
        "rn" => Some(Round::NearestTiesToEven),
        "rz" => Some(Round::TowardZero),
        "rm" => Some(Round::TowardNegative),
        "rp" => Some(Round::TowardPositive),
        _ => None,
    })
}

/// Evaluates `$body` with `$F` as the software float of type `$ty`.
macro_rules! with_format {
    ($ty:expr, $F:ident => $body:expr) => {
        match $ty {
            Type::BrainFloat => {
                type $F = BFloat;
                $body
            }
            Type::Float(16) => {
                type $F = ieee::Half;
                $body
            }
            Type::Float(32) => {
                type $F = Single;
                $body
            }
            _ => {
                type $F = Double;
                $body
            }
        }
    };
}

fn read<F: Float>(register: u64) -> F {
    F::from_bits((register & u64::MAX >> (64 - F::BITS)).into())
}

fn double(value: f64) -> Double {
    read(value.to_bits())
}

/// Only double precision keeps the payload of a NaN.
fn write<F: Float>(value: F) -> u64 {
    if value.is_nan() && F::BITS < 64 {
        (1 << (F::BITS - 1)) - 1
    } else {
        value.to_bits() as u64
    }
}

#[derive(Clone, Copy)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    MultiplyAdd,
    Divide,
    Reciprocal,
    SquareRoot,
}

impl Arithmetic {
    pub fn operands(self) -> usize {
        match self {
            Self::Reciprocal | Self::SquareRoot => 1,
            Self::MultiplyAdd => 3,
            _ => 2,
        }
    }

    /// Where several operands are NaNs in double precision, a GPU passes on the first of these.
    pub fn by_nan_precedence<T: Copy>(self, [a, b, c]: [T; 3]) -> [T; 3] {
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::MultiplyAdd => [b, c, a],
            Self::Divide | Self::Reciprocal | Self::SquareRoot => [a, b, c],
        }
    }

    /// Whether an `f32` result would lie below the normal numbers, were it rounded to all 24 bits.
    pub fn underflows(self, mode: Round, operands: [u64; 3]) -> bool {
        // Rounding to the nearest twice could cross the threshold; truncating first cannot.
        let first = if mode == Round::NearestTiesToEven {
            Round::TowardZero
        } else {
            mode
        };
        let wide = operands.map(|bits| f64::from(f32::from_register(bits)).to_bits());
        let doubled = double(2.0 * f64::from_bits(self.in_software::<Double>(first, wide)));
        let rounded: Single = doubled.convert_r(mode, &mut false).value;
        rounded.abs() < Single::smallest_normalized().scalbn(1)
    }

    /// `ty` is `f32` or `f64`, and `mode` is not to the nearest.
    pub fn apply(self, ty: Type, mode: Round, operands: [u64; 3]) -> u64 {
        match (self, ty.bits()) {
            (Self::SquareRoot, 32) => {
                let root = directed_sqrt(f32::from_register(operands[0]).into(), mode);
                write::<Single>(double(root).convert_r(mode, &mut false).value)
            }
            (Self::SquareRoot, _) => directed_sqrt(f64::from_bits(operands[0]), mode).to_bits(),
            (Self::MultiplyAdd, 32) if let Some(result) = directed_fma(mode, operands) => result,
            (_, 32) => self.in_software::<Single>(mode, operands),
            _ => self.in_software::<Double>(mode, operands),
        }
    }

    fn in_software<F: Float>(self, mode: Round, operands: [u64; 3]) -> u64 {
        let [a, b, c] = operands.map(read::<F>);
        let result = match self {
            Self::Add => a.add_r(b, mode),
            Self::Subtract => a.sub_r(b, mode),
            Self::Multiply => a.mul_r(b, mode),
            Self::MultiplyAdd => a.mul_add_r(b, c, mode),
            Self::Divide => a.div_r(b, mode),
            Self::Reciprocal | Self::SquareRoot => F::from_u128(1).value.div_r(a, mode),
        };
        write(result.value)
    }
}

/// `expf` rounds one `fma.f32` downwards, so the ordinary cases of that have a quick way.
fn directed_fma(mode: Round, operands: [u64; 3]) -> Option<u64> {
    let [a, b, c] = operands.map(|bits| f64::from(f32::from_register(bits)));
    // The product is exact, and Knuth's two-sum gives the sum's error exactly.
    let product = a * b;
    let sum = product + c;
    let part = sum - product;
    let error = (product - (sum - part)) + (c - part);
    let nearest = Some(sum as f32).filter(|nearest| nearest.is_normal())?;
    let shortfall = (sum - f64::from(nearest)) + error;
    let goes_up = mode == Round::TowardPositive || mode == Round::TowardZero && nearest < 0.0;
    let result = match goes_up {
        true if shortfall > 0.0 => nearest.next_up(),
        false if shortfall < 0.0 => nearest.next_down(),
        _ => nearest,
    };
    Some(result.to_register())
}

/// Squares the nearest root, exactly, to learn on which side of the true one it lies.
fn directed_sqrt(value: f64, mode: Round) -> f64 {
    let nearest = value.sqrt();
    let exact = |value: f64| -> Quad { double(value).convert(&mut false).value };
    let square = (exact(nearest) * exact(nearest)).value;
    match mode {
        Round::TowardPositive if square < exact(value) => nearest.next_up(),
        Round::TowardZero | Round::TowardNegative if square > exact(value) => nearest.next_down(),
        _ => nearest,
    }
}

/// From one floating-point type to another. A NaN keeps its payload to or from an `f64`.
pub fn convert(from: Type, to: Type, mode: Round, register: u64) -> u64 {
    // The two that half-precision kernels are full of have a quick way.
    match (Half::of(from), Half::of(to)) {
        (Some(half), _) if to == f32::TYPE => return (half.value(register) as f32).to_register(),
        (_, Some(half)) if from == f32::TYPE && mode == Round::NearestTiesToEven => {
            return half.nearest(f32::from_register(register).into());
        }
        _ => {}
    }
    let exact: Double = with_format!(from, F => read::<F>(register).convert(&mut false).value);
    with_format!(to, F => {
        let rounded: F = exact.convert_r(mode, &mut false).value;
        if from.bits() == 64 { rounded.to_bits() as u64 } else { write(rounded) }
    })
}

pub fn from_integer(to: Type, mode: Round, number: i128) -> u64 {
    with_format!(to, F => write(F::from_i128_r(number, mode).value))
}
