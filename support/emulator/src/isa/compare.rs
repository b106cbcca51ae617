//! Comparing and selecting.

use std::num::FpCategory;

use warpwise_ptx::Type;

use super::bits::combine;
use crate::compute::{Compute, Value, test, with_float, with_integer};
use crate::decode::{Decoded, Decoder};
use crate::lanes::{Row, mask_of, vectorised};
use crate::registers::{Condition, Predicate, Register, Source};

pub const RELATIONS: [&str; 18] = [
    "eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu", "ltu", "leu", "gtu",
    "geu", "num", "nan",
];

/// `setp`
pub fn set_predicate(d: &mut Decoder) -> Decoded {
    let (into, opposite) = d.pair()?;
    let into = d.predicate_of(into)?;
    let operation = d.take_any(&["and", "or", "xor"]);
    if operation.is_none() && opposite.is_none() {
        return compare(d, into);
    }
    let holds = d.scratch_predicate();
    compare(d, holds)?;
    let other = if operation.is_some() {
        d.condition()?
    } else {
        Condition::ALWAYS
    };
    let [first, second] = [false, true].map(|negate| {
        let result = d.scratch_predicate();
        let holds = Condition::from(holds).negated_if(negate);
        d.compute(combine(operation.unwrap_or("and"), result, holds, other));
        Condition::from(result)
    });
    // Both at once, since either may be the instruction's own guard or operand.
    d.compute(Box::new(move |registers, lanes| {
        registers.set(into, registers.test(first), lanes);
        if let Some(opposite) = opposite {
            registers.set(opposite, registers.test(second), lanes);
        }
    }));
    Ok(())
}

/// `set`
pub fn set(d: &mut Decoder) -> Decoded {
    let truth = match d.take_type()? {
        Type::Float(32) => 1f32.to_register(),
        Type::Unsigned(32) | Type::Signed(32) => u64::MAX,
        _ => return d.unsupported_type(),
    };
    let (into, holds) = (d.destination()?, d.scratch_predicate());
    compare(d, holds)?;
    if let Some(operation) = d.take_any(&["and", "or", "xor"]) {
        let other = d.condition()?;
        d.compute(combine(operation, holds, holds.into(), other));
    }
    let truth = d.constant(truth);
    d.compute(choose(into, holds.into(), [truth, Source::ZERO]));
    Ok(())
}

/// Every relation is one of a few, with the operands swapped or the result negated.
fn compare(d: &mut Decoder, into: Predicate) -> Decoded {
    let relation = d.require_any(&RELATIONS)?;
    d.flushes = d.take("ftz");
    let compute = if d.has_float_type() {
        let ty = d.take_type()?;
        let (a, b) = (d.source(ty)?, d.source(ty)?);
        let negate = relation.ends_with('u') || relation == "num";
        let from = if matches!(relation, "gt" | "ge" | "ltu" | "leu") {
            [b, a]
        } else {
            [a, b]
        };
        with_float!(ty, T => match relation {
            "eq" | "neu" => test(into, from, negate, |a: T, b| a == b),
            "ne" | "equ" => test(into, from, negate, |a: T, b| a != b && !a.is_nan() && !b.is_nan()),
            "lt" | "gt" | "geu" | "leu" => test(into, from, negate, |a: T, b| a < b),
            "le" | "ge" | "gtu" | "ltu" => test(into, from, negate, |a: T, b| a <= b),
            "num" | "nan" => test(into, from, negate, |a: T, b| a.is_nan() || b.is_nan()),
            _ => return d.unsupported_type(),
        })
    } else {
        let mut int = d.take_integer()?;
        int.is_signed &= matches!(relation, "lt" | "le" | "gt" | "ge");
        let (a, b) = (d.source(u64::TYPE)?, d.source(u64::TYPE)?);
        let negate = matches!(relation, "ne" | "ge" | "hs" | "le" | "ls");
        let from = if matches!(relation, "gt" | "hi" | "le" | "ls") {
            [b, a]
        } else {
            [a, b]
        };
        with_integer!(int, T => match relation {
            "eq" | "ne" => test(into, from, negate, |a: T, b| a == b),
            _ if relation.len() == 2 => test(into, from, negate, |a: T, b| a < b),
            _ => return d.unsupported_type(),
        })
    };
    d.compute(compute);
    Ok(())
}

/// `selp`
pub fn select(d: &mut Decoder) -> Decoded {
    let ty = d.take_type()?;
    let (into, [a, b, ..]) = d.operands_of(&[ty, ty])?;
    let condition = d.condition()?;
    d.compute(choose(into, condition, [a, b]));
    Ok(())
}

/// `slct`
pub fn select_by_sign(d: &mut Decoder) -> Decoded {
    let ty = d.take_type()?;
    let (into, [a, b, ..]) = d.operands_of(&[ty, ty])?;
    d.flushes = d.take("ftz");
    let (sign_type, holds) = (d.take_type()?, d.scratch_predicate());
    let from = [Source::ZERO, d.source(sign_type)?];
    d.compute(match sign_type {
        Type::Signed(32) => test(holds, from, false, |zero: i32, c| c >= zero),
        Type::Float(32) => test(holds, from, false, |zero: f32, c| c >= zero),
        _ => return d.unsupported_type(),
    });
    d.compute(choose(into, holds.into(), [a, b]));
    Ok(())
}

vectorised! {
    fn choose(into: Register, condition: Condition, from: [Source; 2]) -> Compute {
        Box::new(move |registers, lanes| {
            let (a, b) = (registers.read(from[0]), registers.read(from[1]));
            let chosen = Row::select(registers.test(condition), a, b);
            registers.write(into, &chosen, lanes);
        })
    }
}

/// `testp`
pub fn classify(d: &mut Decoder) -> Decoded {
    use FpCategory::{Infinite, Nan, Normal, Subnormal, Zero};
    let classes: Option<&[FpCategory]> = d.take_with(|name| match name {
        "finite" => Some(&[Zero, Subnormal, Normal][..]),
        "infinite" => Some(&[Infinite]),
        "number" => Some(&[Zero, Subnormal, Normal, Infinite]),
        "notanumber" => Some(&[Nan]),
        // PTX counts zero as normal.
        "normal" => Some(&[Zero, Normal]),
        "subnormal" => Some(&[Subnormal]),
        _ => None,
    });
    let classes = classes.ok_or("it needs a class of numbers to test for")?;
    let ty @ Type::Float(32 | 64) = d.take_type()? else {
        return d.unsupported_type();
    };
    let (into, from) = (d.predicate()?, d.source(ty)?);
    d.compute(Box::new(move |registers, lanes| {
        let values = registers.read(from);
        let class = |lane: usize| with_float!(ty, T => T::from_register(values[lane]).classify());
        registers.set(into, mask_of(|lane| classes.contains(&class(lane))), lanes);
    }));
    Ok(())
}
