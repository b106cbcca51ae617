//! Texture fetches.

use warpwise_ptx::{Operand, Type};

use super::memory::vector;
use crate::decode::{Decoded, Decoder};
use crate::program::{Fetch, Op};

pub fn fetch(d: &mut Decoder) -> Decoded {
    let only = || "only `tex.1d.v4` of 32-bit texels by an `.s32` index is supported".to_owned();
    if !d.take("1d") || d.take_type()?.bits() != 32 || d.take_type()? != Type::Signed(32) {
        return Err(only());
    }
    let elements = vector(d)?;
    let channels = elements
        .iter()
        .map(|e| d.destination_of(e))
        .collect::<Decoded<_>>()?;
    let Operand::Brackets(inside) = d.operand()? else {
        return Err(only());
    };
    let (texture, index) = match inside.as_slice() {
        [texture, Operand::Vector(index)] if index.len() == 1 => (texture, &index[0]),
        [texture, index] => (texture, index),
        _ => return Err(only()),
    };
    let texture = d.source_of(texture, Type::Unsigned(64))?;
    let index = d.source_of(index, Type::Signed(32))?;
    d.emit(Op::Texture(Fetch {
        texture,
        index,
        channels,
    }));
    Ok(())
}
