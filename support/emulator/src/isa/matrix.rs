//! `mma` and `wmma.mma`.

use warpwise_ptx::{Operand, Type};

use super::collective::gather_warp;
use crate::compute::{Fragment, Half, Integer, Number, Part, Product};
use crate::decode::{Decoded, Decoder};
use crate::lanes::Mask;
use crate::program::Spread;
use crate::registers::{Register, Registers, Source};

/// The rows of A, the columns of B, and the length of each sum.
pub type Shape = [usize; 3];

pub fn take_shape(d: &mut Decoder) -> Decoded<Shape> {
    d.require_any(&["sync"])?;
    d.take("aligned");
    let shape: Option<Shape> = d.take_with(|name: &str| match name {
        "m8n8k4" => Some([8, 8, 4]),
        "m8n8k16" => Some([8, 8, 16]),
        "m16n8k4" => Some([16, 8, 4]),
        "m16n8k8" => Some([16, 8, 8]),
        "m16n8k16" => Some([16, 8, 16]),
        "m16n8k32" => Some([16, 8, 32]),
        "m16n16k8" => Some([16, 16, 8]),
        "m16n16k16" => Some([16, 16, 16]),
        "m8n32k16" => Some([8, 32, 16]),
        "m32n8k16" => Some([32, 8, 16]),
        _ => None,
    });
    shape.ok_or_else(|| "this shape of matrix is not supported".into())
}

pub fn take_number(d: &mut Decoder) -> Option<Number> {
    d.take_with(|name: &str| match name {
        "f16" => Some(Number::Half(Half::F16)),
        "bf16" => Some(Number::Half(Half::BF16)),
        "tf32" => Some(Number::Tf32),
        "f32" => Some(Number::F32),
        "f64" => Some(Number::F64),
        "s8" | "u8" | "s32" => Type::from_name(name).map(Integer::of).map(Number::Integer),
        _ => None,
    })
}

/// With the next operand's registers, which must be enough for it.
pub fn take_fragment<'m>(
    d: &mut Decoder<'_, 'm>,
    part: Part,
    number: Number,
    [m, n, k]: Shape,
) -> Decoded<(Fragment, &'m [Operand])> {
    let (rows, columns): (usize, usize) = match part {
        Part::A => (m, k),
        Part::B => (k, n),
        Part::C => (m, n),
    };
    let fragment: Fragment = Fragment {
        part,
        number,
        rows,
        columns,
    };
    let run: usize = if part == Part::C {
        2
    } else {
        fragment.per_register()
    };
    if part != Part::C && k < 4 * run || fragment.per_register() > run {
        return Err("this shape of matrix is not supported for this type".into());
    }
    let registers: &[Operand] = d.elements()?;
    if !(fragment.registers()..=8).contains(&registers.len()) {
        return Err(format!(
            "a fragment needs {} registers",
            fragment.registers()
        ));
    }
    Ok((fragment, registers))
}

pub fn multiply(d: &mut Decoder) -> Decoded {
    d.take("mma");
    let shape: Shape = take_shape(d)?;
    // `wmma` has loaded either layout into the same places, and `mma` knows only one.
    let layouts: [&str; 2] = [
        d.require_any(&["row", "col"])?,
        d.require_any(&["row", "col"])?,
    ];
    if d.opcode == "mma" && layouts != ["row", "col"] {
        return Err("only `.row.col` is supported".into());
    }
    d.take("rn");
    let f16: Number = Number::Half(Half::F16);
    let [result, a, b, c]: [Number; 4] = match [(); 4].map(|()| take_number(d)) {
        [Some(result), Some(a), Some(b), Some(c)] if a.bits() == b.bits() => [result, a, b, c],
        [Some(result), Some(c), None, None] if d.opcode == "wmma" => [result, f16, f16, c],
        _ => return d.unsupported_type(),
    };
    let (fragment, operands): (Fragment, &[Operand]) = take_fragment(d, Part::C, result, shape)?;
    let into = operands
        .iter()
        .map(|operand: &Operand| d.destination_of(operand));
    let into: Vec<Register> = into.collect::<Decoded<_>>()?;
    let mut term = |part: Part, number: Number| -> Decoded<(Fragment, Vec<Source>)> {
        let (fragment, operands): (Fragment, &[Operand]) = take_fragment(d, part, number, shape)?;
        let ty: Type = Type::Float(number.bits().max(32) as u8);
        let ty: Type = if let Number::F32 | Number::F64 = number {
            ty
        } else {
            Type::Bits(32)
        };
        let from = operands
            .iter()
            .map(|operand: &Operand| d.source_of(operand, ty));
        Ok((fragment, from.collect::<Decoded<_>>()?))
    };
    let product: Product = Product {
        terms: [term(Part::A, a)?, term(Part::B, b)?, term(Part::C, c)?],
        result: (fragment, into.clone()),
        saturates: d.take("satfinite"),
        batch: if a == Number::Tf32 && d.opcode == "wmma" {
            4
        } else {
            shape[2]
        },
    };
    let from: Vec<Source> = product
        .terms
        .iter()
        .flat_map(|term| term.1.clone())
        .collect();
    gather_warp(d);
    let apply = move |registers: &mut Registers, lanes: Mask| product.apply(registers, lanes);
    d.trace(&into, &from, Spread::Parts(result.bits()), Box::new(apply));
    Ok(())
}
