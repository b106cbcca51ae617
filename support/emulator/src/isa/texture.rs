//! Texture fetches.

use warpwise_ptx::{Operand, Type};

use super::memory::vector;
use crate::decode::{Decoded, Decoder};
use crate::memory::Geometry;
use crate::program::{Fetch, Op};
use crate::registers::{Register, Source};

/// What `tex` has beyond what is emulated, by the modifier that asks for it.
const LACKING: [(&str, &str); 5] = [
    ("cube", "cubemaps"),
    ("acube", "cubemaps"),
    ("2dms", "multi-sample textures"),
    ("a2dms", "multi-sample textures"),
    ("grad", "mipmaps"),
];

pub fn fetch(d: &mut Decoder) -> Decoded {
    let lacking = |what: &str| Err(format!("{what} are not supported"));
    if let Some((_, what)) = LACKING
        .iter()
        .find(|(name, _): &&(&str, &str)| d.take(name))
    {
        return lacking(what);
    }
    let name: &str = d.require_any(&["1d", "2d", "3d", "a1d", "a2d"])?;
    let (result, coordinate): (Type, Type) = (d.take_type()?, d.take_type()?);
    let is_known = |ty: Type| matches!(ty, Type::Signed(32) | Type::Float(32));
    if !is_known(coordinate) || !is_known(result) && result != Type::Unsigned(32) {
        return d.unsupported_type();
    }
    let is_by_index: bool = coordinate == Type::Signed(32);
    // The axis of each coordinate that counts.
    let (geometry, axes): (Geometry, &[usize]) = match name {
        "1d" if is_by_index => (Geometry::Linear, &[0]),
        "1d" => (Geometry::Line, &[0]),
        "2d" => (Geometry::Plane, &[0, 1]),
        "3d" => (Geometry::Volume, &[0, 1, 2]),
        "a1d" => (Geometry::LayeredLine, &[2, 0]),
        _ => (Geometry::LayeredPlane, &[2, 0, 1]),
    };

    if let Some(Operand::Pair(..)) = d.peek_operand() {
        return lacking("sparse textures");
    }
    let channels: Vec<Register> = (vector(d)?.iter())
        .map(|element: &Operand| d.destination_of(element))
        .collect::<Decoded<_>>()?;
    let (texture, given): (&Operand, &[Operand]) = match d.operand()? {
        Operand::Brackets(inside) => match inside.as_slice() {
            [texture, Operand::Vector(given)] => (texture, given),
            [texture, given] => (texture, std::slice::from_ref(given)),
            _ => return lacking("separate samplers"),
        },
        _ => return Err("a texture and coordinates in square brackets are expected".into()),
    };
    let count: usize = axes.len().next_power_of_two();
    if given.len() != count {
        return Err(format!("it needs {count} coordinates"));
    }
    let texture: Source = d.source_of(texture, Type::Unsigned(64))?;
    let mut coordinates: [Source; 3] = [Source::ZERO; 3];
    for (&axis, operand) in axes.iter().zip(given) {
        let is_layer: bool = axis == 2 && geometry != Geometry::Volume;
        let ty: Type = if is_layer {
            Type::Unsigned(32)
        } else {
            coordinate
        };
        coordinates[axis] = d.source_of(operand, ty)?;
    }
    // Every texture has one level, which stands for all.
    if d.take("level") {
        d.source(coordinate)?;
    }
    if d.peek_operand().is_some() {
        return lacking("offsets and depth comparisons");
    }
    d.emit(Op::Texture(Fetch {
        texture,
        geometry,
        coordinates,
        is_by_index,
        channels,
    }));
    Ok(())
}
