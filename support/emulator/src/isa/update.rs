use warpwise_ptx::Type;

use crate::compute::{Half, Update, Value};
use crate::decode::{Decoded, Decoder};

/// Takes the operation of an `atom`, a `red` or a `redux`.
pub fn take_update(d: &mut Decoder, ty: Type) -> Decoded<Update> {
    let names = [
        "add", "inc", "dec", "min", "max", "and", "or", "xor", "exch", "cas",
    ];
    let is_integer = matches!(
        ty,
        Type::Bits(16..) | Type::Unsigned(32..) | Type::Signed(32..)
    );
    Ok(match d.require_any(&names)? {
        "add" if ty == f32::TYPE => Update::AddF32,
        "add" if ty == f64::TYPE => Update::AddF64,
        "add" if d.take("noftz") => Update::AddHalves {
            half: if d.name.contains(".bf16") {
                Half::BF16
            } else {
                Half::F16
            },
            is_pair: ty == Type::HalfPair,
        },
        _ if !is_integer => return d.unsupported_type(),
        "add" => Update::Add,
        "inc" => Update::Increment,
        "dec" => Update::Decrement,
        "min" => Update::Min,
        "max" => Update::Max,
        "and" => Update::And,
        "or" => Update::Or,
        "xor" => Update::Xor,
        "exch" => Update::Exchange,
        _ => Update::CompareAndSwap,
    })
}
