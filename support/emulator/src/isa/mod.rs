//! What the instructions mean. Each function here decodes a family of them into operations, most
//! of them closures that the machine calls on a warp's registers.

mod bits;
mod collective;
mod compare;
mod control;
mod convert;
mod copy;
mod float;
mod fragment;
mod half;
mod integer;
mod matrix;
mod memory;
mod moves;
mod rounding;
mod shapes;
mod texture;
mod trap;
mod update;

use crate::decode::{Decoded, Decoder};
use crate::program::Spread;

/// How the result of an instruction, named with its modifiers, depends on its operands' bits.
pub fn spread(instruction: &str) -> Spread {
    let mut parts = instruction.split('.');
    let opcode: &str = parts.next().unwrap_or_default();
    let mixes = |part: &str| part.starts_with('f') || part.starts_with("bf") || part == "sat";
    match opcode {
        "mov" | "selp" | "and" | "or" | "xor" | "not" | "lop3" | "shl" | "shr" | "shf" | "prmt"
        | "bfe" | "bfi" | "brev" | "szext" => Spread::Bitwise,
        _ if instruction.contains("16x2") => Spread::Parts(16),
        _ if parts.any(mixes) => Spread::Whole,
        "cvt" => Spread::Bitwise,
        "add" | "sub" | "mul" | "mad" | "neg" => Spread::Upward,
        _ => Spread::Whole,
    }
}

pub fn decode(d: &mut Decoder) -> Decoded {
    match d.opcode {
        "add" | "sub" | "mul" | "fma" | "neg" | "abs" | "min" | "max" | "tanh" | "ex2"
            if half::is_meant(d) =>
        {
            half::arithmetic(d)
        }
        "set" | "setp" if half::is_meant(d) => half::compare(d),
        "cvt" if half::is_special_conversion(d) => half::convert(d),
        "mma" => matrix::multiply(d),
        "wmma" if d.name.starts_with("wmma.mma") => matrix::multiply(d),
        "wmma" => fragment::load_or_store(d),
        "ldmatrix" => fragment::load_rows(d),
        "cp" => copy::decode(d),
        "ld" | "ldu" => memory::load(d),
        "st" => memory::store(d),
        "atom" | "red" => memory::atomic(d),
        "tex" => texture::fetch(d),
        "membar" | "fence" => memory::fence(d),
        "prefetch" | "prefetchu" => memory::prefetch(d),
        "bra" => control::branch(d),
        "brx" => control::indexed_branch(d),
        "ret" | "exit" => control::leave(d),
        "trap" | "brkpt" => trap::trap(d),
        "call" => control::call(d),
        "bar" | "barrier" => control::barrier(d),
        "mov" => moves::mov(d),
        "cvta" => moves::convert_address(d),
        "isspacep" => moves::is_in_space(d),
        "nanosleep" => moves::sleep(d),
        "cvt" => convert::convert(d),
        "setp" => compare::set_predicate(d),
        "set" => compare::set(d),
        "selp" => compare::select(d),
        "slct" => compare::select_by_sign(d),
        "testp" => compare::classify(d),
        "shfl" | "vote" | "match" | "redux" => collective::decode(d),
        "activemask" => collective::active_mask(d),
        "and" | "or" | "xor" | "not" | "cnot" => bits::logic(d),
        "shl" | "shr" => bits::shift(d),
        "shf" => bits::funnel_shift(d),
        "popc" | "clz" | "brev" | "bfind" => bits::scan(d),
        "bfe" | "bfi" | "bmsk" | "szext" => bits::field(d),
        "fns" => bits::nth_set(d),
        "lop3" => bits::lookup(d),
        "prmt" => bits::permute(d),
        "fma" | "rcp" | "sqrt" | "rsqrt" | "sin" | "cos" | "lg2" | "ex2" | "tanh" | "copysign" => {
            float::decode(d)
        }
        "add" | "sub" | "mul" | "mad" | "div" | "abs" | "neg" | "min" | "max"
            if d.has_float_type() =>
        {
            float::decode(d)
        }
        "add" | "sub" | "addc" | "subc" => integer::sum(d),
        "mul" | "mad" | "madc" => integer::product(d),
        "mul24" | "mad24" => integer::product_of_24_bits(d),
        "dp4a" | "dp2a" => integer::dot_product(d),
        "div" | "rem" | "abs" | "neg" | "min" | "max" | "sad" => integer::other(d),
        _ => Err("this instruction is not supported".into()),
    }
}
