//! Arithmetic on `f32` and `f64`.
//!
//! An instruction that PTX lets be approximate gets the host's accurate result.

use rustc_apfloat::Round;
use warpwise_ptx::Type;

use super::rounding::{Arithmetic, take_mode};
use crate::compute::{
    Compute, Value, all_lanes, each_lane, flush, map, map2, map3, propagated, with_float,
};
use crate::decode::{Decoded, Decoder};
use crate::lanes::{self, mask_of};
use crate::registers::{Register, Source};

pub fn decode(d: &mut Decoder) -> Decoded {
    let ty @ Type::Float(32 | 64) = d.take_type()? else {
        return d.unsupported_type();
    };
    d.flushes = d.take("ftz");
    let result = d.peek_operand();
    match d.opcode {
        "abs" if ty.bits() == 32 => d.unary(f32::abs),
        "neg" if ty.bits() == 32 => d.unary(|a: f32| -a),
        "abs" => d.unary(|a: f64| propagated(a.abs().to_bits(), [a.to_bits()])),
        "neg" => d.unary(|a: f64| propagated((-a).to_bits(), [a.to_bits()])),
        "rcp" | "rsqrt" if d.flushes && ty.bits() == 64 => coarse(d, ty),
        "min" | "max" => extreme(d, ty),
        "copysign" => {
            let sign = 1 << (ty.bits() - 1);
            d.scalar_of(ty, move |[from, to]| from & sign | to & !sign)
        }
        "rsqrt" | "sin" | "cos" | "lg2" | "ex2" | "tanh" => approximate(d, ty),
        _ => arithmetic(d, ty),
    }?;
    if let Some(result) = result {
        let result = d.destination_of(result)?;
        finish(d, ty, result);
    }
    Ok(())
}

fn arithmetic(d: &mut Decoder, ty: Type) -> Decoded {
    let operation = match d.opcode {
        "add" => Arithmetic::Add,
        "sub" => Arithmetic::Subtract,
        "mul" => Arithmetic::Multiply,
        "div" => Arithmetic::Divide,
        "rcp" => Arithmetic::Reciprocal,
        "sqrt" => Arithmetic::SquareRoot,
        _ => Arithmetic::MultiplyAdd,
    };
    if d.take_any(&["approx", "full"]) == Some("approx") && d.opcode == "div" && ty.bits() == 32 {
        // This one multiplies by a reciprocal, which is zero for the largest divisors.
        let largest = f32::MIN_POSITIVE.recip();
        return d.binary(move |a: f32, b: f32| {
            if b.abs() > largest {
                a * (0.0 / b.signum())
            } else {
                a / b
            }
        });
    }
    let mode = take_mode(d, "").unwrap_or(Round::NearestTiesToEven);
    let (into, [a, b, c, _]) = d.operands_of(&[ty; 3][..operation.operands()])?;
    let result = if ty.bits() == 64 { d.scratch() } else { into };
    d.compute(if mode == Round::NearestTiesToEven {
        to_nearest(operation, ty, result, [a, b, c])
    } else {
        each_lane(result, [a, b, c], move |operands| {
            operation.apply(ty, mode, operands)
        })
    });
    if ty.bits() == 64 {
        let [first, second, third] = operation.by_nan_precedence([a, b, c]);
        let from = [result.into(), first, second, third];
        d.compute(all_lanes(into, from, |[result, a, b, c]| {
            propagated(result, [a, b, c])
        }));
    } else if d.flushes && !matches!(d.opcode, "add" | "sub" | "sqrt") {
        d.compute(flush_rounded_up(operation, mode, into, [a, b, c]));
    }
    Ok(())
}

fn to_nearest(operation: Arithmetic, ty: Type, into: Register, [a, b, c]: [Source; 3]) -> Compute {
    with_float!(ty, T => match operation {
        Arithmetic::Add => map2(into, [a, b], |a: T, b: T| a + b),
        Arithmetic::Subtract => map2(into, [a, b], |a: T, b: T| a - b),
        Arithmetic::Multiply => map2(into, [a, b], |a: T, b: T| a * b),
        Arithmetic::MultiplyAdd => map3(into, [a, b, c], T::mul_add),
        Arithmetic::Divide => map2(into, [a, b], |a: T, b: T| a / b),
        Arithmetic::Reciprocal => map(into, a, T::recip),
        Arithmetic::SquareRoot => map(into, a, T::sqrt),
    })
}

/// `.ftz` also flushes a result that became normal only by being rounded as a subnormal number is.
/// The operands are flushed copies, so the result has not overwritten them.
fn flush_rounded_up(
    operation: Arithmetic,
    mode: Round,
    result: Register,
    from: [Source; 3],
) -> Compute {
    Box::new(move |registers, active| {
        let results = registers.read(result);
        let least = mask_of(|lane| f32::from_register(results[lane]).abs() == f32::MIN_POSITIVE);
        for lane in lanes::each(active & least) {
            if operation.underflows(mode, from.map(|source| registers.read(source)[lane])) {
                registers.row_mut(result)[lane] &= 1 << 31;
            }
        }
    })
}

/// `rcp` and `rsqrt` with `.approx.ftz.f64` read and write only the high word.
fn coarse(d: &mut Decoder, ty: Type) -> Decoded {
    d.require_any(&["approx"])?;
    let takes_root = d.opcode == "rsqrt";
    let high_word = |bits: u64| {
        let number = f64::from_bits(bits >> 32 << 32);
        if number.is_subnormal() {
            0f64.copysign(number)
        } else {
            number
        }
    };
    d.scalar_of(ty, move |[a]| {
        let a = high_word(a);
        match if takes_root { a.sqrt() } else { a }.recip() {
            result if result.is_nan() => 0x7FFF_FFFF << 32,
            result => high_word(result.to_bits()).to_bits(),
        }
    })
}

/// `min`, `max`: a number wins over a NaN, and -0 is less than +0.
fn extreme(d: &mut Decoder, ty: Type) -> Decoded {
    let (wants_max, keeps_nan) = (d.opcode == "max", d.take("NaN"));
    with_float!(ty, T => d.binary(move |a: T, b: T| {
        let takes_a = if a.is_nan() || b.is_nan() {
            a.is_nan() == keeps_nan
        } else {
            a.total_cmp(&b).is_gt() == wants_max
        };
        let chosen = if takes_a { a } else { b }.to_register();
        if T::TYPE.bits() == 32 { chosen } else { propagated(chosen, [chosen]) }
    }))
}

fn approximate(d: &mut Decoder, ty: Type) -> Decoded {
    d.require_any(&["approx"])?;
    let f: fn(f64) -> f64 = match d.opcode {
        "rsqrt" => |a| a.sqrt().recip(),
        "sin" => f64::sin,
        "cos" => f64::cos,
        "lg2" => f64::log2,
        "ex2" => f64::exp2,
        _ => f64::tanh,
    };
    if ty.bits() == 32 {
        d.scalar_of(ty, move |[a]| {
            (f(f32::from_register(a).into()) as f32).to_register()
        })
    } else {
        d.scalar_of(ty, move |[a]| {
            propagated(f(f64::from_bits(a)).to_bits(), [a])
        })
    }
}

/// Applies `.ftz` and `.sat` to the result of an instruction.
pub fn finish(d: &mut Decoder, ty: Type, result: Register) {
    if d.flushes && ty == Type::Float(32) {
        d.compute(map(result, result.into(), flush));
    }
    if matches!(ty, Type::Float(32 | 64)) && d.take("sat") {
        let saturated = with_float!(ty, T => {
            map(result, result.into(), |a: T| if a > 0.0 { a.min(1.0) } else { 0.0 })
        });
        d.compute(saturated);
    }
}
