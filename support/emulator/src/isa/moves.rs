//! Moving bits between registers, and addresses between spaces.

use warpwise_ptx::{Operand, Type};

use super::bits::combine;
use crate::Space;
use crate::compute::{Compute, Special, add, all_lanes, map};
use crate::decode::{Decoded, Decoder};
use crate::lanes::mask_of;
use crate::registers::{Condition, Register, Source};

pub fn nothing() -> Compute {
    Box::new(|_, _| {})
}

fn copy(into: Register, from: Source) -> Compute {
    map(into, from, |bits: u64| bits)
}

pub fn mov(d: &mut Decoder) -> Decoded {
    let ty = d.take_type()?;
    if ty == Type::Predicate {
        let (into, from) = (d.predicate()?, d.condition()?);
        d.compute(combine("and", into, from, Condition::ALWAYS));
        return Ok(());
    }
    let is_vector: bool = d.take_any(&["v2", "v4"]).is_some();
    match (d.elements()?, d.elements()?) {
        (into, from) if is_vector && into.len() == from.len() => {
            // All are read before any is written, as in a swap.
            let mut copies: Vec<Register> = Vec::new();
            for from in from {
                let (spare, from): (Register, Source) = (d.scratch(), d.source_of(from, ty)?);
                d.compute(copy(spare, from));
                copies.push(spare);
            }
            for (into, spare) in into.iter().zip(copies) {
                let into: Register = d.destination_of(into)?;
                d.compute(copy(into, spare.into()));
            }
        }
        _ if is_vector => return Err("it needs two vectors of one length".into()),
        ([into], [from]) => {
            let into = d.destination_of(into)?;
            if let Operand::Name(name) = from
                && let Some(special) = Special::from_name(name)
            {
                d.read_special(special, into);
            } else {
                let from = d.source_of(from, ty)?;
                d.compute(copy(into, from));
            }
        }
        ([into], parts @ ([_, _] | [_, _, _, _])) => {
            let width = ty.bits() / parts.len() as u32;
            let (into, mut packed) = (d.destination_of(into)?, Source::ZERO);
            for (position, part) in parts.iter().enumerate().rev() {
                let part = d.source_of(part, Type::Bits(width as u8))?;
                let next = if position == 0 { into } else { d.scratch() };
                d.compute(all_lanes(next, [packed, part], move |[packed, part]| {
                    packed << width | part & ((1 << width) - 1)
                }));
                packed = next.into();
            }
        }
        (parts @ ([_, _] | [_, _, _, _]), [from]) => {
            let width = ty.bits() / parts.len() as u32;
            let from = d.source_of(from, ty)?;
            for (position, part) in (0..).zip(parts) {
                let into = d.destination_of(part)?;
                d.compute(map(into, from, move |packed: u64| {
                    packed >> (position * width)
                }));
            }
        }
        _ => return Err("it can only pack or unpack two or four parts".into()),
    }
    Ok(())
}

/// Takes the instruction's state space, if it names one.
pub fn space(d: &mut Decoder) -> Option<Space> {
    d.take_with(|name| match name {
        "global" => Some(Space::Global),
        "const" => Some(Space::Const),
        "shared" | "shared::cta" => Some(Space::Shared),
        "local" => Some(Space::Local),
        "param" | "param::entry" | "param::func" => Some(Space::Param),
        _ => None,
    })
}

/// `cvta`
pub fn convert_address(d: &mut Decoder) -> Decoded {
    let window = space(d).ok_or("it needs a state space")?.window();
    d.require_any(&["u64"])?;
    let (into, from) = (d.destination()?, d.source(Type::Unsigned(64))?);
    let shift = if d.take("to") {
        window.wrapping_neg()
    } else {
        window
    };
    let shift = d.constant(shift);
    d.compute(add(into, from, shift));
    Ok(())
}

/// `isspacep`
pub fn is_in_space(d: &mut Decoder) -> Decoded {
    let space = space(d).ok_or("it needs a state space")?;
    let (into, from) = (d.predicate()?, d.source(Type::Unsigned(64))?);
    d.compute(Box::new(move |registers, lanes| {
        registers.set(
            into,
            mask_of(|lane| Space::of(registers.read(from)[lane]) == space),
            lanes,
        );
    }));
    Ok(())
}

/// `nanosleep` may sleep for no time at all.
pub fn sleep(d: &mut Decoder) -> Decoded {
    let ty = d.take_type()?;
    d.source(ty)?;
    d.compute(nothing());
    Ok(())
}
