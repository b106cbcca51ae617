//! Shuffles, votes and the other instructions of a whole warp.

use warpwise_ptx::Type;

use super::update::take_update;
use crate::compute::{Collective, Exchange, Integer, Shuffle};
use crate::decode::{Decoded, Decoder};
use crate::lanes::{ALL, Mask, Row};
use crate::program::Op;
use crate::registers::{Predicate, Register, Source};

const B32: Type = Type::Bits(32);

/// `bar.warp.sync`
pub fn warp_barrier(d: &mut Decoder) -> Decoded {
    emit(d, Exchange::Barrier, Source::ZERO, None, None)
}

/// What `.sync.aligned` asks of an instruction on a matrix.
pub fn gather_warp(d: &mut Decoder) {
    let members: Source = d.constant(ALL.into());
    d.emit_for_path(Op::Collective(Collective {
        name: d.name.into(),
        members: Some(members),
        needs_whole_warp: true,
        exchange: Exchange::Barrier,
        value: Source::ZERO,
        into: None,
        truth: None,
    }));
}

/// `shfl`, `vote`, `match`, `redux`
pub fn decode(d: &mut Decoder) -> Decoded {
    let ty = d.take_type()?;
    let (result, mut truth) = d.pair()?;
    let mut into = None;
    if ty == Type::Predicate {
        truth = Some(d.predicate_of(result)?);
    } else {
        into = Some(d.destination_of(result)?);
    }
    let value = if d.opcode == "vote" {
        Source::ZERO
    } else {
        d.source(ty)?
    };
    let int = Integer::of(ty);
    let exchange = match d.opcode {
        "shfl" => {
            let mode = match d.require_any(&["up", "down", "bfly", "idx"])? {
                "up" => Shuffle::Up,
                "down" => Shuffle::Down,
                "bfly" => Shuffle::Butterfly,
                _ => Shuffle::Index,
            };
            Exchange::Shuffle {
                mode,
                lane: d.source(B32)?,
                bounds: d.source(B32)?,
            }
        }
        "vote" => {
            let verdict: fn(Mask, Mask) -> bool =
                match d.require_any(&["all", "any", "uni", "ballot"])? {
                    "all" => |ayes, voters| ayes == voters,
                    "uni" => |ayes, voters| ayes == voters || ayes == 0,
                    _ => |ayes, _| ayes != 0,
                };
            Exchange::Vote {
                condition: d.condition()?,
                verdict,
            }
        }
        "match" => Exchange::Match {
            int,
            wants_all: d.require_any(&["any", "all"])? == "all",
        },
        _ => Exchange::Reduce {
            int,
            update: take_update(d, ty)?,
        },
    };
    emit(d, exchange, value, into, truth)
}

fn emit(
    d: &mut Decoder,
    exchange: Exchange,
    value: Source,
    into: Option<Register>,
    truth: Option<Predicate>,
) -> Decoded {
    let members = d.take("sync").then(|| d.source(B32)).transpose()?;
    d.emit_for_path(Op::Collective(Collective {
        name: d.name.into(),
        members,
        needs_whole_warp: false,
        exchange,
        value,
        into,
        truth,
    }));
    Ok(())
}

/// `activemask`
pub fn active_mask(d: &mut Decoder) -> Decoded {
    d.require_any(&["b32"])?;
    let into = d.destination()?;
    d.compute(Box::new(move |registers, lanes| {
        registers.write(into, &Row::splat(lanes.into()), lanes)
    }));
    Ok(())
}
