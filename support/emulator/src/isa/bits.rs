//! Logic, shifts and bit fields.

use warpwise_ptx::Type;

use crate::compute::{Compute, Integer};
use crate::decode::{Decoded, Decoder};
use crate::lanes::Mask;
use crate::registers::{Condition, Predicate};

/// `and`, `or`, `xor`, `not`, `cnot`
pub fn logic(d: &mut Decoder) -> Decoded {
    if d.take("pred") {
        let (into, a) = (d.predicate()?, d.condition()?);
        let b = if d.opcode.ends_with("not") {
            Condition::ALWAYS
        } else {
            d.condition()?
        };
        d.compute(combine(d.opcode, into, a, b));
        return Ok(());
    }
    let int = d.take_integer()?;
    match d.opcode {
        "and" => d.binary(|a: u64, b: u64| a & b),
        "or" => d.binary(|a: u64, b: u64| a | b),
        "xor" => d.binary(|a: u64, b: u64| a ^ b),
        "not" => d.unary(|a: u64| !a),
        _ => d.scalar(move |[a]| (int.read(a) == 0).into()),
    }
}

/// `and`, `or` or else `xor` of two predicates.
pub fn combine(operation: &str, into: Predicate, a: Condition, b: Condition) -> Compute {
    let f: fn(Mask, Mask) -> Mask = match operation {
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        _ => |a, b| a ^ b,
    };
    Box::new(move |registers, lanes| {
        registers.set(into, f(registers.test(a), registers.test(b)), lanes);
    })
}

/// `shl`, `shr`. A shift past the width shifts everything out.
pub fn shift(d: &mut Decoder) -> Decoded {
    let int = d.take_integer()?;
    if d.opcode == "shl" {
        d.binary(|a: u64, by: u32| a.unbounded_shl(by))
    } else if int.is_signed {
        d.binary(move |a: u64, by: u32| int.extend(a) as i64 >> by.min(63))
    } else {
        d.binary(move |a: u64, by: u32| (a & int.mask()).unbounded_shr(by))
    }
}

/// `shf`
pub fn funnel_shift(d: &mut Decoder) -> Decoded {
    d.require_any(&["b32"])?;
    let is_left = d.require_any(&["l", "r"])? == "l";
    let wraps = d.require_any(&["wrap", "clamp"])? == "wrap";
    d.ternary(move |low: u32, high: u32, by: u32| {
        let by = if wraps { by % 32 } else { by.min(32) };
        let both = u64::from(high) << 32 | u64::from(low);
        (both >> if is_left { 32 - by } else { by }) as u32
    })
}

/// `popc`, `clz`, `brev`, `bfind`
pub fn scan(d: &mut Decoder) -> Decoded {
    let int = d.take_integer()?;
    let unused = 64 - int.bits;
    match d.opcode {
        "popc" => d.scalar(move |[a]| (a & int.mask()).count_ones().into()),
        "clz" => d.scalar(move |[a]| ((a & int.mask()).leading_zeros() - unused).into()),
        "brev" => d.scalar(move |[a]| a.reverse_bits() >> unused),
        _ => {
            let as_shift = d.take("shiftamt");
            d.scalar(move |[a]| {
                let number = int.read(a);
                match if number < 0 { !number } else { number }.checked_ilog2() {
                    Some(position) if as_shift => (int.bits - 1 - position).into(),
                    Some(position) => position.into(),
                    None => u64::MAX,
                }
            })
        }
    }
}

/// `fns`: the position of the nth set bit from a base, counting downwards if n is negative.
pub fn nth_set(d: &mut Decoder) -> Decoded {
    d.require_any(&["b32"])?;
    d.scalar(|[mask, base, n]| {
        let (base, n) = (base as u32 % 32, n as i32);
        let is_set = |position: &u32| mask >> position & 1 == 1;
        let skipped = n.unsigned_abs().saturating_sub(1) as usize;
        let found = match n {
            0 => Some(base).filter(is_set),
            1.. => (base..32).filter(is_set).nth(skipped),
            _ => (0..=base).rev().filter(is_set).nth(skipped),
        };
        found.map_or(u64::MAX, u64::from)
    })
}

/// `length` ones from bit `start` on, as far as they fit.
fn ones(start: u32, length: u32) -> u64 {
    (!u64::MAX.unbounded_shl(length)).unbounded_shl(start)
}

/// `bfe`, `bfi`, `bmsk`, `szext`
pub fn field(d: &mut Decoder) -> Decoded {
    let int = d.take_integer()?;
    // The manual says that only an amount's low byte counts, but a GPU's 64-bit forms read it all.
    let counted = if int.bits == 64 { u32::MAX } else { 0xFF };
    let amount = move |register: u64| register as u32 & counted;
    let extract = move |a: u64, start: u32, length: u32| match length {
        0 => 0,
        _ => Integer {
            bits: length.min(64),
            ..int
        }
        .extend((int.read(a) >> start.min(64)) as u64),
    };
    match d.opcode {
        "bfe" => d.scalar(move |[a, start, length]| extract(a, amount(start), amount(length))),
        "bfi" => d.scalar(move |[field, base, start, length]| {
            let place = ones(amount(start), amount(length));
            base & !place | field.unbounded_shl(amount(start)) & place
        }),
        opcode => {
            let wraps = d.require_any(&["wrap", "clamp"])? == "wrap";
            let limit = move |n: u64| {
                if wraps {
                    n as u32 % 32
                } else {
                    (n as u32).min(32)
                }
            };
            if opcode == "bmsk" {
                d.scalar(move |[start, length]| ones(limit(start), limit(length)))
            } else {
                d.scalar(move |[a, length]| extract(a, 0, limit(length)))
            }
        }
    }
}

/// `lop3`: any function of three bits, given as its truth table.
pub fn lookup(d: &mut Decoder) -> Decoded {
    d.require_any(&["b32"])?;
    d.scalar(|[a, b, c, table]| {
        let matches = |row: u32| {
            let is = |input: u64, bit: u32| if row & bit != 0 { input } else { !input };
            is(a, 4) & is(b, 2) & is(c, 1)
        };
        (0..8)
            .filter(|row| table >> row & 1 == 1)
            .fold(0, |result, row| result | matches(row))
    })
}

/// `prmt`: picks four of the eight bytes of two registers.
pub fn permute(d: &mut Decoder) -> Decoded {
    d.require_any(&["b32"])?;
    // A mode is a choice among four ordinary selectors.
    let selectors: Option<[u32; 4]> = d.take_with(|mode| match mode {
        "f4e" => Some([0x3210, 0x4321, 0x5432, 0x6543]),
        "b4e" => Some([0x5670, 0x6701, 0x7012, 0x0123]),
        "rc8" => Some([0x0000, 0x1111, 0x2222, 0x3333]),
        "ecl" => Some([0x3210, 0x3211, 0x3222, 0x3333]),
        "ecr" => Some([0x0000, 0x1110, 0x2210, 0x3210]),
        "rc16" => Some([0x1010, 0x3232, 0x1010, 0x3232]),
        _ => None,
    });
    let permuted = |low: u32, high: u32, selector: u32| {
        let both = u64::from(high) << 32 | u64::from(low);
        (0..4).fold(0, |result, position| {
            let choice = selector >> (4 * position);
            let byte = (both >> (choice % 8 * 8)) as u32 & 0xFF;
            let byte = if choice & 8 == 0 {
                byte
            } else {
                (byte >> 7) * 0xFF
            };
            result | byte << (8 * position)
        })
    };
    match selectors {
        None => d.ternary(permuted),
        Some(selectors) => d.scalar_of(Type::Bits(32), move |[low, high, choice]| {
            permuted(low as u32, high as u32, selectors[choice as usize % 4]).into()
        }),
    }
}
