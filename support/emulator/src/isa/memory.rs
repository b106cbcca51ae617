//! Loads, stores, atomics and fences.

use warpwise_ptx::{Literal, Operand, Type};

use super::moves;
use super::update::take_update;
use crate::Space;
use crate::compute::Update;
use crate::decode::{Address, Decoded, Decoder};
use crate::program::{Access, Atomic, Op, Order, Scope};
use crate::registers::Source;

/// Advice to caches, which the emulator does not have.
const CACHE_HINTS: [&str; 7] = ["ca", "cg", "cs", "lu", "cv", "wb", "wt"];

pub fn load(d: &mut Decoder) -> Decoded {
    let elements = vector(d)?;
    let into = elements
        .iter()
        .map(|element| d.destination_of(element))
        .collect::<Decoded<_>>()?;
    let access = access(d, Order::Weak)?;
    d.emit(Op::Load(access, into));
    Ok(())
}

pub fn store(d: &mut Decoder) -> Decoded {
    let access = writable(access(d, Order::Weak)?)?;
    let elements = vector(d)?;
    let from = elements
        .iter()
        .map(|e| d.source_of(e, access.ty))
        .collect::<Decoded<_>>()?;
    d.emit(Op::Store(access, from));
    Ok(())
}

pub fn atomic(d: &mut Decoder) -> Decoded {
    let old = (d.opcode == "atom").then(|| d.destination()).transpose()?;
    let access = writable(access(d, Order::Relaxed(Scope::Device))?)?;
    let update = take_update(d, access.ty)?;
    let first = d.source(access.ty)?;
    let second = if update == Update::CompareAndSwap {
        d.source(access.ty)?
    } else {
        Source::ZERO
    };
    d.emit(Op::Atomic(Atomic {
        access,
        update,
        operands: [first, second],
        old,
    }));
    Ok(())
}

pub fn fence(d: &mut Decoder) -> Decoded {
    d.take_any(&["sc", "acq_rel", "acquire", "release"]);
    let scope = scope(d).ok_or("it needs a scope")?;
    d.emit(Op::Fence(scope));
    Ok(())
}

pub fn prefetch(d: &mut Decoder) -> Decoded {
    moves::space(d);
    d.take_with(|name| name.starts_with(['L']).then_some(()));
    d.operand()?;
    d.compute(moves::nothing());
    Ok(())
}

/// The next operand's elements, as many as the `.v2` or `.v4` modifier says.
pub fn vector<'m>(d: &mut Decoder<'_, 'm>) -> Decoded<&'m [Operand]> {
    let length = match d.take_any(&["v2", "v4", "v8"]) {
        Some("v2") => 2,
        Some("v4") => 4,
        Some(_) => 8,
        None => 1,
    };
    let elements = d.elements()?;
    if elements.len() == length {
        Ok(elements)
    } else {
        Err(format!("it needs {length} values"))
    }
}

fn scope(d: &mut Decoder) -> Option<Scope> {
    let name = d.take_any(&["cta", "gl", "gpu", "sys"])?;
    Some(if name == "cta" {
        Scope::Block
    } else {
        Scope::Device
    })
}

/// With whether the access acquires.
fn order(d: &mut Decoder, default: Order) -> (Order, bool) {
    let named = d.take_any(&[
        "weak", "volatile", "relaxed", "acquire", "release", "acq_rel",
    ]);
    let order: Order = match (named, scope(d)) {
        (None | Some("weak"), None) => default,
        (Some("volatile"), _) => Order::Volatile,
        (Some("release" | "acq_rel"), scope) => Order::Release(scope.unwrap_or(Scope::Device)),
        (_, scope) => Order::Relaxed(scope.unwrap_or(Scope::Device)),
    };
    (order, matches!(named, Some("acquire" | "acq_rel")))
}

pub fn skip_hints(d: &mut Decoder) {
    let is_hint = |name: &str| {
        CACHE_HINTS.contains(&name) || name.starts_with("L1::") || name.starts_with("L2::")
    };
    while d.take_with(|name| is_hint(name).then_some(())).is_some() {}
}

fn access(d: &mut Decoder, default_order: Order) -> Decoded<Access> {
    let skips_cache: bool = d.take("cg");
    skip_hints(d);
    let (mut order, acquires): (Order, bool) = order(d, default_order);
    let stated: Option<Space> = moves::space(d);
    // CUB's blocks signal to each other so, in code from before PTX had atomic loads and stores.
    if d.origin.is_from_cub
        && stated != Some(Space::Shared)
        && (skips_cache || order == Order::Volatile)
    {
        order = Order::Relaxed(Scope::Device);
    }
    let ty: Type = if d.take("bf16x2") {
        Type::HalfPair
    } else {
        d.take_type()?
    };
    if ty == Type::Predicate {
        return d.unsupported_type();
    }
    Ok(Access {
        order,
        acquires,
        is_read_only: d.take("nc"),
        ..Access::plain(address(d, stated)?, ty)
    })
}

/// The space, the base and the offset of the next operand.
pub fn address(d: &mut Decoder, stated: Option<Space>) -> Decoded<(Option<Space>, Source, i64)> {
    let inside = match d.operand()? {
        Operand::Brackets(inside) => inside.as_slice(),
        _ => &[],
    };
    let (name, offset) = match *inside {
        [Operand::Name(ref name)] => (name, 0),
        [Operand::Offset(ref name, offset)] => (name, offset),
        [Operand::Literal(Literal::Integer(offset))] => return Ok((stated, Source::ZERO, offset)),
        _ => return Err("an address in square brackets is expected".into()),
    };
    let Some(Address {
        space,
        base,
        offset: start,
    }) = d.address_of(name)?
    else {
        // The parameters of a device function live in local memory.
        let in_local = stated == Some(Space::Param) && !d.frame.is_kernel;
        let space = if in_local { Some(Space::Local) } else { stated };
        return Ok((space, d.register_source(name)?, offset));
    };
    match stated {
        Some(Space::Param) if space == Space::Local => {}
        Some(stated) if stated != space => {
            return Err(format!("`{name}` is not in {} memory", stated.name()));
        }
        _ => {}
    }
    Ok((Some(space), base, start.wrapping_add(offset)))
}

fn writable(access: Access) -> Decoded<Access> {
    match access.space {
        Some(space @ (Space::Const | Space::Param)) => {
            Err(format!("a kernel cannot write to {} memory", space.name()))
        }
        _ => Ok(access),
    }
}
