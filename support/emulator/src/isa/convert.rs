//! `cvt`, between any two numeric types.

use rustc_apfloat::Round;
use warpwise_ptx::Type;

use super::float;
use super::rounding::{self, take_mode};
use crate::compute::{Compute, Integer, each_lane, map, with_float, with_integer};
use crate::decode::{Decoded, Decoder};
use crate::registers::{Register, Source};

const NEAREST: Round = Round::NearestTiesToEven;
const F32: Type = Type::Float(32);
const F64: Type = Type::Float(64);

pub fn convert(d: &mut Decoder) -> Decoded {
    let (to, from) = (d.take_type()?, d.take_type()?);
    let (to_float, from_float) = (is_float(d, to)?, is_float(d, from)?);
    // On its way to an `f16`, a GPU keeps a subnormal operand in spite of `.ftz`.
    d.flushes = d.take("ftz") && to != Type::Float(16);
    let (into, source) = (d.destination()?, d.source(from)?);
    let compute = match (from_float, to_float) {
        (false, false) => between_integers(d, from, to, into, source),
        (false, true) => integer_to_float(d, from, to, into, source),
        (true, false) => float_to_integer(d, from, to, into, source)?,
        (true, true) => between_floats(d, from, to, into, source),
    };
    d.compute(compute);
    float::finish(d, to, into);
    Ok(())
}

fn is_float(d: &Decoder, ty: Type) -> Decoded<bool> {
    match ty {
        Type::Float(_) | Type::BrainFloat => Ok(true),
        Type::Signed(_) | Type::Unsigned(_) => Ok(false),
        _ => d.unsupported_type(),
    }
}

fn between_integers(
    d: &mut Decoder,
    from: Type,
    to: Type,
    into: Register,
    source: Source,
) -> Compute {
    let (from, to) = (Integer::of(from), Integer::of(to));
    if d.take("sat") {
        each_lane(into, [source], move |[a]| to.saturate(from.read(a)))
    } else {
        map(into, source, move |a: u64| to.extend(from.extend(a)))
    }
}

fn integer_to_float(
    d: &mut Decoder,
    from: Type,
    to: Type,
    into: Register,
    source: Source,
) -> Compute {
    let from = Integer::of(from);
    let mode = take_mode(d, "").unwrap_or(NEAREST);
    if mode != NEAREST || to.bits() == 16 || from.bits == 8 {
        return each_lane(into, [source], move |[a]| {
            rounding::from_integer(to, mode, from.read(a))
        });
    }
    with_integer!(from, I => with_float!(to, F => map(into, source, |a: I| a as F)))
}

fn float_to_integer(
    d: &mut Decoder,
    from: Type,
    to: Type,
    into: Register,
    source: Source,
) -> Decoded<Compute> {
    let mode = take_mode(d, "i").ok_or("it needs one of .rni, .rzi, .rmi, .rpi")?;
    // These conversions always saturate.
    d.take("sat");
    let (from, mut source) = widened(d, from, source);
    if mode != Round::TowardZero {
        source = whole(d, from, mode, source);
    }
    let to = Integer::of(to);
    let for_nan = if from == F64 || to.bits == 64 {
        to.extend(1 << (to.bits - 1))
    } else {
        0
    };
    let (min, max) = (to.saturate(i128::MIN), to.saturate(i128::MAX));
    Ok(with_float!(from, F => if to.is_signed {
        map(into, source, move |a: F| {
            if a.is_nan() { for_nan } else { (a as i64).max(min as i64).min(max as i64) as u64 }
        })
    } else {
        map(into, source, move |a: F| if a.is_nan() { for_nan } else { (a as u64).min(max) })
    }))
}

fn between_floats(
    d: &mut Decoder,
    from: Type,
    to: Type,
    into: Register,
    source: Source,
) -> Compute {
    let (mut from, mut source) = (from, source);
    if let Some(mode) = take_mode(d, "i") {
        (from, source) = widened(d, from, source);
        source = whole(d, from, mode, source);
    } else if d.flushes && from != F64 {
        // Flushing is arithmetic, so a NaN loses its payload.
        (from, source) = widened(d, from, source);
        let number = d.scratch();
        d.compute(map(number, source, |a: f32| a));
        source = number.into();
    }
    match (from, to, take_mode(d, "").unwrap_or(NEAREST)) {
        (F32, F32, _) | (F64, F64, _) => map(into, source, |bits: u64| bits),
        (Type::BrainFloat, F32, _) => map(into, source, |bits: u32| bits << 16),
        (F32, F64, _) => map(into, source, |a: f32| f64::from(a)),
        (F64, F32, NEAREST) => map(into, source, |a: f64| (a as f32).to_bits()),
        (_, _, mode) => each_lane(into, [source], move |[a]| {
            rounding::convert(from, to, mode, a)
        }),
    }
}

/// Turns a 16-bit float into an `f32`, which is exact.
fn widened(d: &mut Decoder, ty: Type, source: Source) -> (Type, Source) {
    if ty.bits() > 16 {
        return (ty, source);
    }
    let wide = d.scratch();
    d.compute(each_lane(wide, [source], move |[a]| {
        rounding::convert(ty, F32, NEAREST, a)
    }));
    (F32, wide.into())
}

/// Rounds to a whole number of the same type.
fn whole(d: &mut Decoder, ty: Type, mode: Round, source: Source) -> Source {
    let rounded = d.scratch();
    d.compute(with_float!(ty, F => match mode {
        Round::TowardZero => map(rounded, source, F::trunc),
        Round::TowardNegative => map(rounded, source, F::floor),
        Round::TowardPositive => map(rounded, source, F::ceil),
        _ => map(rounded, source, F::round_ties_even),
    }));
    rounded.into()
}
