//! Integer arithmetic. The low bits of a sum or a product depend only on the low bits of the
//! operands, so one 64-bit version of those serves every width.

use warpwise_ptx::Type;

use crate::compute::{Compute, Integer, Value, add, all_lanes, each_lane, with_integer};
use crate::decode::{Decoded, Decoder};
use crate::registers::{Register, Source};

/// `add`, `sub`, `addc`, `subc`
pub fn sum(d: &mut Decoder) -> Decoded {
    let int = d.take_integer()?;
    let subtracts = d.opcode.starts_with("sub");
    let sign = if subtracts { -1 } else { 1 };
    if d.take("sat") {
        return d.scalar(move |[a, b]| int.saturate(int.read(a) + sign * int.read(b)));
    }
    let (into, [a, b, ..]) = d.operands_of(&[Type::Bits(int.bits as u8); 2])?;
    let (reads_carry, writes_carry) = (d.opcode.ends_with('c'), d.take("cc"));
    if reads_carry || writes_carry {
        carry_chain(d, int, subtracts, into, [a, b], reads_carry, writes_carry);
    } else if subtracts {
        d.compute(all_lanes(into, [a, b], |[a, b]| a.wrapping_sub(b)));
    } else {
        d.compute(add(into, a, b));
    }
    Ok(())
}

/// `a + b + carry`. A GPU subtracts by adding the complement, so there a carry means no borrow.
fn carry_chain(
    d: &mut Decoder,
    int: Integer,
    subtracts: bool,
    into: Register,
    [a, b]: [Source; 2],
    reads_carry: bool,
    writes_carry: bool,
) {
    let carry = d.carry(reads_carry, writes_carry);
    let complement = if subtracts { int.mask().into() } else { 0 };
    d.compute(Box::new(move |registers, lanes| {
        for lane in crate::lanes::each(lanes) {
            let unsigned = |source: Source| i128::from(registers.read(source)[lane] & int.mask());
            let carried = if reads_carry {
                unsigned(carry.into()) & 1
            } else {
                subtracts.into()
            };
            let result = unsigned(a) + (unsigned(b) ^ complement) + carried;
            registers.row_mut(into)[lane] = result as u64;
            if writes_carry {
                registers.row_mut(carry)[lane] = (result >> int.bits) as u64 & 1;
            }
        }
    }));
}

/// `mul`, `mad`, `madc`
pub fn product(d: &mut Decoder) -> Decoded {
    let int = d.take_integer()?;
    let part = d.require_any(&["lo", "hi", "wide"])?;
    let adds = d.opcode != "mul";
    let (into, [a, b, c, _]) = d.operands_of(&[Type::Bits(64); 3][..2 + usize::from(adds)])?;
    let (reads_carry, writes_carry) = (d.opcode == "madc", d.take("cc"));
    let saturates = d.take("sat");
    if !(reads_carry || writes_carry || saturates) {
        d.compute(multiply_add(int, part, into, [a, b, c]));
        return Ok(());
    }
    let product = d.scratch();
    d.compute(multiply_add(int, part, product, [a, b, Source::ZERO]));
    let terms = [product.into(), c];
    if saturates {
        d.compute(each_lane(into, terms, move |[p, c]| {
            int.saturate(int.read(p) + int.read(c))
        }));
    } else {
        carry_chain(d, int, false, into, terms, reads_carry, writes_carry);
    }
    Ok(())
}

fn multiply_add(int: Integer, part: &str, into: Register, from: [Source; 3]) -> Compute {
    let unsigned = |a: u64, b: u64| u64::from(a as u32) * u64::from(b as u32);
    let signed = |a: u64, b: u64| (i64::from(a as i32) * i64::from(b as i32)) as u64;
    match (part, int.bits, int.is_signed) {
        ("lo", ..=32, _) | ("wide", 32, false) => {
            all_lanes(into, from, move |[a, b, c]| unsigned(a, b).wrapping_add(c))
        }
        ("wide", 32, true) => all_lanes(into, from, move |[a, b, c]| signed(a, b).wrapping_add(c)),
        ("hi", 32, false) => all_lanes(into, from, move |[a, b, c]| {
            (unsigned(a, b) >> 32).wrapping_add(c)
        }),
        ("hi", 32, true) => all_lanes(into, from, move |[a, b, c]| {
            (signed(a, b) >> 32).wrapping_add(c)
        }),
        ("wide", 16, _) => all_lanes(into, from, move |[a, b, c]| {
            signed(int.extend(a), int.extend(b)).wrapping_add(c)
        }),
        ("lo", ..) => all_lanes(into, from, |[a, b, c]| a.wrapping_mul(b).wrapping_add(c)),
        _ => {
            let shift = if part == "hi" { int.bits } else { 0 };
            each_lane(into, from, move |[a, b, c]| {
                ((int.read(a).wrapping_mul(int.read(b)) >> shift) as u64).wrapping_add(c)
            })
        }
    }
}

/// `mul24`, `mad24`
pub fn product_of_24_bits(d: &mut Decoder) -> Decoded {
    let int = d.take_integer()?;
    let shift = if d.require_any(&["lo", "hi"])? == "hi" {
        16
    } else {
        0
    };
    let factor = Integer { bits: 24, ..int };
    let product = move |a, b| int.read(((factor.read(a) * factor.read(b)) >> shift) as u64);
    if d.opcode == "mul24" {
        d.scalar(move |[a, b]| product(a, b) as u64)
    } else if d.take("sat") {
        d.scalar(move |[a, b, c]| int.saturate(product(a, b) + int.read(c)))
    } else {
        d.scalar(move |[a, b, c]| (product(a, b) + int.read(c)) as u64)
    }
}

/// `dp4a`, `dp2a`
pub fn dot_product(d: &mut Decoder) -> Decoded {
    let terms = if d.opcode == "dp4a" { 4 } else { 2 };
    let skipped = if terms == 2 && d.require_any(&["lo", "hi"])? == "hi" {
        16
    } else {
        0
    };
    let left = Integer {
        bits: 32 / terms,
        ..d.take_integer()?
    };
    let right = Integer {
        bits: 8,
        ..d.take_integer()?
    };
    d.scalar(move |[a, b, c]| {
        let term = |i: u32| left.read(a >> (i * left.bits)) * right.read(b >> (skipped + i * 8));
        c.wrapping_add((0..terms).map(term).sum::<i128>() as u64)
    })
}

/// `div`, `rem`, `abs`, `neg`, `min`, `max`, `sad`
pub fn other(d: &mut Decoder) -> Decoded {
    let int = d.take_integer()?;
    match d.opcode {
        // PTX leaves division by zero unspecified. GPUs give all ones.
        "div" => with_integer!(int, T => d.scalar(|[a, b]| match T::from_register(b) {
            0 => u64::MAX,
            divisor => T::from_register(a).wrapping_div(divisor).to_register(),
        })),
        "rem" => with_integer!(int, T => d.scalar(|[a, b]| match T::from_register(b) {
            0 => u64::MAX,
            divisor => T::from_register(a).wrapping_rem(divisor).to_register(),
        })),
        "abs" => d.unary(move |a: u64| (int.extend(a) as i64).wrapping_abs()),
        "neg" => d.unary(u64::wrapping_neg),
        "min" => with_integer!(int, T => d.binary(<T as Ord>::min)),
        "max" => with_integer!(int, T => d.binary(<T as Ord>::max)),
        _ => d.scalar(move |[a, b, c]| c.wrapping_add(int.read(a).abs_diff(int.read(b)) as u64)),
    }
}
