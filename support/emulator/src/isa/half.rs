//! Arithmetic on `f16` and `bf16`, alone and in pairs.

use std::cmp::Ordering;

use rustc_apfloat::Round;
use warpwise_ptx::{Operand, Type};

use super::bits::combine;
use super::compare::RELATIONS;
use super::rounding::{self, take_mode};
use crate::compute::{Half, Value, each_half, each_lane};
use crate::decode::{Decoded, Decoder};
use crate::lanes::{Mask, Row, has, mask_of};
use crate::registers::{Condition, Predicate, Registers, Source};

const WORD: Type = Type::Bits(32);

/// With whether it is a pair.
fn half_named(name: &str) -> Option<(Half, bool)> {
    Some(match name {
        "f16" => (Half::F16, false),
        "f16x2" => (Half::F16, true),
        "bf16" => (Half::BF16, false),
        "bf16x2" => (Half::BF16, true),
        _ => return None,
    })
}

fn take_half(d: &mut Decoder) -> Decoded<(Half, bool)> {
    d.take_with(half_named)
        .map_or_else(|| d.unsupported_type(), Ok)
}

/// Whether the operands are of such a type, which is the last that an instruction names.
pub fn is_meant(d: &Decoder) -> bool {
    d.name.rsplit('.').next().and_then(half_named).is_some()
}

pub fn arithmetic(d: &mut Decoder) -> Decoded {
    let (half, is_pair): (Half, bool) = take_half(d)?;
    d.take_any(&["rn", "approx"]);
    let (flushes, keeps_nan): (bool, bool) = (d.take("ftz"), d.take("NaN"));
    let limit: fn(f64) -> f64 = match d.take_any(&["sat", "relu"]) {
        Some("sat") => |a: f64| if a > 0.0 { a.min(1.0) } else { 0.0 },
        Some(_) => without_negatives,
        None => |a: f64| a,
    };
    let (operands, f): (usize, fn([f64; 3]) -> f64) = match d.opcode {
        "add" => (2, |[a, b, _]| a + b),
        "sub" => (2, |[a, b, _]| a - b),
        "mul" => (2, |[a, b, _]| a * b),
        "fma" => (3, |[a, b, c]| odd_sum(a * b, c)),
        "neg" => (1, |[a, ..]| -a),
        "abs" => (1, |[a, ..]| a.abs()),
        "min" => (2, |[a, b, _]| extreme(a, b, Ordering::Less)),
        "max" => (2, |[a, b, _]| extreme(a, b, Ordering::Greater)),
        "tanh" => (1, |[a, ..]| a.tanh()),
        _ => (1, |[a, ..]| a.exp2()),
    };
    let flush = move |bits: u64| if flushes { half.flush(bits) } else { bits };
    let one = move |halves: [u64; 3]| {
        let values: [f64; 3] = halves.map(|bits: u64| half.value(flush(bits)));
        let is_nan: bool = keeps_nan && values.iter().any(|value: &f64| value.is_nan());
        match limit(f(values)) {
            _ if is_nan => half.nearest(f64::NAN),
            result if flushes && half.underflows(result) => half.nearest(0f64.copysign(result)),
            result => half.nearest(result),
        }
    };
    let (into, [a, b, c, _]) = d.operands_of(&[WORD; 3][..operands])?;
    d.compute(each_lane(into, [a, b, c], move |all: [u64; 3]| {
        each_half(is_pair, all, one)
    }));
    Ok(())
}

fn without_negatives(a: f64) -> f64 {
    if a <= 0.0 { 0.0 } else { a }
}

/// A number wins over a NaN, and -0 is less than +0.
fn extreme(a: f64, b: f64, wanted: Ordering) -> f64 {
    if b.is_nan() || !a.is_nan() && a.total_cmp(&b) == wanted {
        a
    } else {
        b
    }
}

/// An inexact sum ends in a 1, so that rounding it again is like rounding once.
fn odd_sum(a: f64, b: f64) -> f64 {
    let sum: f64 = a + b;
    let error: f64 = (a - (sum - (sum - a))) + (b - (sum - a));
    match error
        .partial_cmp(&0.0)
        .filter(|_| sum.to_bits().is_multiple_of(2))
    {
        Some(Ordering::Greater) => sum.next_up(),
        Some(Ordering::Less) => sum.next_down(),
        _ => sum,
    }
}

/// `set`, `setp`
pub fn compare(d: &mut Decoder) -> Decoded {
    let relation: &str = d.require_any(&RELATIONS)?;
    // Whether it holds for less, equal, greater and unordered.
    let truths: [bool; 4] = [
        ["lt", "le", "ne", "num"].as_slice(),
        &["eq", "le", "ge", "num"],
        &["gt", "ge", "ne", "num"],
        &["nan"],
    ]
    .map(|names: &[&str]| names.contains(&relation.trim_end_matches('u')));
    let truths: [bool; 4] = [
        truths[0],
        truths[1],
        truths[2],
        truths[3] || relation.ends_with('u'),
    ];
    let (flushes, operation): (bool, Option<&str>) =
        (d.take("ftz"), d.take_any(&["and", "or", "xor"]));
    let one: Option<u64> = match (d.opcode, d.take_any(&["u16", "s16", "u32", "s32"])) {
        ("setp", None) => None,
        (_, Some(_)) => Some(u64::MAX),
        _ => Some(take_half(d)?.0.nearest(1.0)),
    };
    let (half, is_pair): (Half, bool) = take_half(d)?;
    let (result, second): (&Operand, Option<Predicate>) = d.pair()?;
    let from: [Source; 2] = [d.source(WORD)?, d.source(WORD)?];
    let other: Condition = operation.map_or(Ok(Condition::ALWAYS), |_| d.condition())?;

    let holds: [Predicate; 2] = [d.scratch_predicate(), d.scratch_predicate()];
    for (shift, into) in [0, 16]
        .into_iter()
        .zip(holds)
        .take(1 + usize::from(is_pair))
    {
        d.compute(Box::new(move |registers: &mut Registers, lanes: Mask| {
            let test = |lane: usize| {
                let bits: [u64; 2] = from.map(|one: Source| registers.read(one)[lane] >> shift);
                let [a, b]: [f64; 2] =
                    bits.map(|bits: u64| half.value(if flushes { half.flush(bits) } else { bits }));
                truths[a
                    .partial_cmp(&b)
                    .map_or(3, |order: Ordering| (order as i8 + 1) as usize)]
            };
            registers.set(into, mask_of(test), lanes);
        }));
        d.compute(combine(
            operation.unwrap_or("and"),
            into,
            into.into(),
            other,
        ));
    }
    let Some(one) = one else {
        let into: [Option<Predicate>; 2] = [Some(d.predicate_of(result)?), second];
        for (into, holds) in into.into_iter().flatten().zip(holds) {
            d.compute(combine("and", into, holds.into(), Condition::ALWAYS));
        }
        return Ok(());
    };
    let into = d.destination_of(result)?;
    let parts: [u64; 2] = if is_pair {
        [one & 0xFFFF, one << 16]
    } else {
        [one, 0]
    };
    d.compute(Box::new(move |registers: &mut Registers, lanes: Mask| {
        let truths: [Mask; 2] = holds.map(|holds: Predicate| registers.test(holds.into()));
        let part = |at: usize, lane: usize| if has(truths[at], lane) { parts[at] } else { 0 };
        registers.write(
            into,
            &Row::from_fn(|lane: usize| part(0, lane) | part(1, lane)),
            lanes,
        );
    }));
    Ok(())
}

pub fn is_special_conversion(d: &Decoder) -> bool {
    let is_special = |part: &str| ["f16x2", "bf16x2", "tf32", "relu", "satfinite"].contains(&part);
    d.name.split('.').any(is_special)
}

/// `cvt` from `f32`: to a pair, to `tf32`, or within limits.
pub fn convert(d: &mut Decoder) -> Decoded {
    d.require_any(&["f32"])?;
    if d.take("tf32") {
        return to_tf32(d);
    }
    let (half, is_pair): (Half, bool) = take_half(d)?;
    let to: Type = if half == Half::F16 {
        Type::Float(16)
    } else {
        Type::BrainFloat
    };
    let mode: Round = take_mode(d, "").ok_or("it needs .rn or .rz")?;
    let (has_floor, stays_finite): (bool, bool) = (d.take("relu"), d.take("satfinite"));
    let one = move |single: u64| {
        let bits: u64 = rounding::convert(f32::TYPE, to, mode, single);
        match half.value(bits) {
            value if has_floor && value <= 0.0 => 0,
            value if stays_finite && value.is_infinite() => bits - 1,
            _ => bits,
        }
    };
    match is_pair {
        true => d.scalar_of(f32::TYPE, move |[high, low]: [u64; 2]| {
            one(high) << 16 | one(low)
        }),
        false => d.scalar_of(f32::TYPE, move |[a]: [u64; 1]| one(a)),
    }
}

fn to_tf32(d: &mut Decoder) -> Decoded {
    const DROPPED: u32 = 0x1FFF;
    let push: fn(u32) -> u32 = match d.require_any(&["rna", "rn", "rz"])? {
        "rna" => |_| DROPPED / 2 + 1,
        "rn" => |bits: u32| DROPPED / 2 + (bits >> 13 & 1),
        _ => |_| 0,
    };
    let keeps_payload: bool = d.name.contains(".rna");
    d.unary(move |bits: u32| match f32::from_bits(bits) {
        value if value.is_nan() && !keeps_payload => u32::MAX >> 1 & !DROPPED,
        value if value.is_finite() => (bits + push(bits)) & !DROPPED,
        _ => bits & !DROPPED,
    })
}
