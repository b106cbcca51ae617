//! Garbage on its way from and to memory.

use smallvec::SmallVec;

use super::stored::Stored;
use super::trace::{Cause, Trace, bits_of};
use super::words::Use;
use super::{Garbage, local_key};
use crate::check::arrays;
use crate::check::step::Step;
use crate::compute::{Integer, Update};
use crate::lanes::{self, Mask};
use crate::memory::{Buffer, Footprint, LOCAL_WINDOW};
use crate::program::{Atomic, Cell, Op};
use crate::registers::{Register, Source};
use crate::{Element, Space};

/// Up to this size, asking about a whole buffer is quicker than asking about 32 lanes.
const SMALL_BUFFER_BYTES: u64 = 2048;

/// One element of one lane's access.
#[derive(Clone, Copy)]
struct Spot<'b> {
    /// `None` for local memory.
    buffer: Option<&'b Buffer>,
    lane: usize,
    address: u64,
    bytes: u32,
}

impl Garbage<'_, '_> {
    /// Called before the access takes effect.
    pub fn touch(&mut self, step: &Step, buffer: Option<&Buffer>, footprint: &Footprint) {
        let spots = |lane: usize, bytes: u32| {
            (0..footprint.bytes / bytes).map(move |position: u32| Spot {
                buffer,
                lane,
                address: footprint.addresses[lane] + u64::from(position * bytes),
                bytes,
            })
        };
        let has_stored: bool = self.stored(step, buffer).is_some_and(|one| !one.is_empty());
        let is_clean = || !has_stored && buffer.is_some_and(|one| is_all_written(one, footprint));
        let (into, int): (&[Register], Integer) = match step.op() {
            Op::Load(access, into) => (into, Integer::of(access.ty)),
            Op::Texture(_) if is_clean() => return,
            Op::Texture(fetch) => {
                let handle: u64 = step.registers.read(fetch.texture)[lanes::first(footprint.lanes)];
                let bytes: u32 = step.job.device.textures[&handle].format.kind.bytes();
                for lane in lanes::each(footprint.lanes) {
                    // A channel is converted or blended as a whole.
                    self.load(step, spots(lane, bytes), &fetch.channels, |_: u64| {
                        bits_of(4)
                    });
                }
                return;
            }
            Op::Store(access, from) => {
                let spotted: Mask = self.lanes_with_garbage(step, from);
                let lanes: Mask = if has_stored || buffer.is_none() {
                    !0
                } else {
                    spotted
                };
                for lane in lanes::each(lanes & footprint.lanes) {
                    self.store(
                        step,
                        spots(lane, access.ty.bytes()).zip(from.iter().copied()),
                    );
                }
                return;
            }
            Op::Atomic(atomic) => {
                let spotted: Mask = self.lanes_with_garbage(step, &atomic.operands);
                let lanes: Mask = footprint.lanes & if is_clean() { spotted } else { !0 };
                for spot in lanes::each(lanes).flat_map(|lane: usize| spots(lane, footprint.bytes))
                {
                    self.update(step, spot, atomic);
                }
                for old in step.op().results() {
                    self.block.marks[step.warp].clear(step, old, footprint.lanes & !lanes);
                }
                return;
            }
            _ => return,
        };
        if !is_clean() {
            for lane in lanes::each(footprint.lanes) {
                self.load(step, spots(lane, int.bits / 8), into, |bits: u64| {
                    int.extend(bits)
                });
            }
        }
    }

    pub fn print(&mut self, step: &Step, buffer: Option<&Buffer>, footprint: &Footprint) {
        let spot: Spot = Spot {
            buffer,
            lane: lanes::first(footprint.lanes),
            address: footprint.first(),
            bytes: footprint.bytes,
        };
        let trace: Trace = self.trace_at(step, spot);
        if trace.is_garbage() {
            self.blame(step, spot.lane, trace.birth, &Use::Print);
        }
    }

    fn lanes_with_garbage(&self, step: &Step, sources: &[Source]) -> Mask {
        let lanes = |&source: &Source| self.block.marks[step.warp].lanes_of(step, source);
        sources
            .iter()
            .map(lanes)
            .fold(0, |all: Mask, one: Mask| all | one)
    }

    fn load<'b>(
        &mut self,
        step: &Step,
        spots: impl Iterator<Item = Spot<'b>> + Clone,
        into: &[Register],
        spread: impl Fn(u64) -> u64,
    ) {
        for (spot, &register) in spots.clone().zip(into) {
            let mut trace: Trace = self.trace_at(step, spot);
            if !trace.is_garbage() {
                continue;
            }
            // The other bytes of the word that holds a narrow atomic are only put back as they were.
            let is_guess: bool = step.op().access().is_some_and(|access| access.is_guess);
            if is_guess && trace.bits != bits_of(spot.bytes) {
                continue;
            }
            if self.unwritten(step, spot).0 != 0 {
                trace.may_be_padding = spots.clone().any(|one: Spot| self.unwritten(step, one).1);
            }
            let trace: Trace = trace.at(spread(trace.bits));
            self.block.marks[step.warp].set(step, Cell::Value(register), spot.lane, trace);
        }
    }

    fn store<'b>(&mut self, step: &Step, parts: impl Iterator<Item = (Spot<'b>, Source)>) {
        let traced = |(spot, source): (Spot<'b>, Source)| {
            let trace: Trace = self.block.marks[step.warp].get_of(step, source, spot.lane);
            (spot, trace.at(trace.bits & bits_of(spot.bytes)))
        };
        let parts: SmallVec<[(Spot, Trace); 4]> = parts.map(traced).collect();
        self.put(step, &parts);
    }

    fn update(&mut self, step: &Step, spot: Spot, atomic: &Atomic) {
        let whole: u64 = bits_of(spot.bytes);
        let mut old: Trace = self.trace_at(step, spot);
        let unwritten: u64 = self.unwritten(step, spot).0;
        // Cooperative groups give a word of shared memory its value one bit at a time.
        let is_bitwise: bool = matches!(atomic.update, Update::And | Update::Or)
            && self.stored(step, spot.buffer).is_some();
        if unwritten != 0 && atomic.update != Update::Exchange && !is_bitwise {
            if unwritten == whole {
                self.blame(step, spot.lane, old.birth, &Use::Update);
            }
            old = Trace::default();
        }
        let [b, c]: [Trace; 2] = (atomic.operands)
            .map(|source: Source| self.block.marks[step.warp].get_of(step, source, spot.lane));
        let operand: u64 = step.registers.read(atomic.operands[0])[spot.lane];
        let new: Trace = match atomic.update {
            Update::Exchange => b,
            Update::And => old.at(old.bits & operand).join(b),
            Update::Or => old.at(old.bits & !operand).join(b),
            _ => old.join(b).join(c).smeared(whole),
        };
        let new: Trace = new.at(new.bits & whole);
        self.put(step, &[(spot, new)]);
        for result in step.op().results() {
            self.block.marks[step.warp].set(step, result, spot.lane, old);
        }
    }

    /// The parts of one lane's store.
    fn put(&mut self, step: &Step, parts: &[(Spot, Trace)]) {
        for &(spot, trace) in parts {
            let Some(stored) = self.stored(step, spot.buffer) else {
                return self.output(step, parts);
            };
            stored.set(key(step, spot), spot.bytes, trace);
            if spot.buffer.is_none() {
                let offset: u64 = spot.address - LOCAL_WINDOW;
                *self.block.local[step.warp].around(spot.lane, offset) |= byte_bits(spot);
            }
        }
    }

    /// Padding may go out with its struct: that is, as less than a whole element of the buffer.
    fn output(&mut self, step: &Step, parts: &[(Spot, Trace)]) {
        let Some((first, buffer)) = parts.first().and_then(|one| Some((one.0, one.0.buffer?)))
        else {
            return;
        };
        let all_bytes: u32 = first.bytes * parts.len() as u32;
        let unit: usize = buffer.element_bytes.unwrap_or(all_bytes).max(1) as usize;
        let bytes: Vec<bool> = (parts.iter())
            .flat_map(|(spot, trace)| {
                trace
                    .bits
                    .to_le_bytes()
                    .into_iter()
                    .take(spot.bytes as usize)
            })
            .map(|bits: u8| bits != 0)
            .collect();
        let whole: Option<usize> = (bytes.chunks_exact(unit))
            .position(|element: &[bool]| !element.contains(&false))
            .map(|element: usize| element * unit / first.bytes as usize);
        let computed = |(_, trace): &(Spot, Trace)| trace.is_garbage() && !trace.may_be_padding;
        if let Some(position) = parts.iter().position(computed).or(whole) {
            let (spot, trace): (Spot, Trace) = parts[position];
            let element: Element = buffer.element(spot.address, spot.bytes);
            self.blame(step, spot.lane, trace.birth, &Use::Output(element));
        }
    }

    fn trace_at(&mut self, step: &Step, spot: Spot) -> Trace {
        let stored: Option<&mut Stored> = self.stored(step, spot.buffer);
        let stored: Trace =
            (stored.map(|stored| stored.get(key(step, spot), spot.bytes))).unwrap_or_default();
        let bits: u64 = self.unwritten(step, spot).0;
        if bits == 0 {
            return stored;
        }
        let cause: Cause = match spot.buffer {
            Some(_) => Cause::Buffer {
                address: spot.address + u64::from(bits.trailing_zeros() / 8),
                bytes: spot.bytes,
            },
            None => Cause::Local(
                arrays::element(step, spot.lane, spot.address).map(|one: Element| one.index as i32),
            ),
        };
        stored.join(Trace {
            bits,
            may_be_padding: false,
            birth: self.block.birth(step, spot.lane, cause),
        })
    }

    /// The bits that nothing has written, and whether any byte nearby has been.
    fn unwritten(&mut self, step: &Step, spot: Spot) -> (u64, bool) {
        let written: u8 = match spot.buffer {
            Some(buffer) => buffer.written_around(spot.address - buffer.base()),
            None => *self.block.local[step.warp].around(spot.lane, spot.address - LOCAL_WINDOW),
        };
        let missing: u8 = (byte_bits(spot) & !written) >> (spot.address % 8);
        let bits = lanes::each(missing.into()).map(|byte: usize| 0xFF << (8 * byte));
        (bits.sum(), written != 0)
    }

    /// `None` for an output: global memory other than the heap.
    fn stored(&mut self, step: &Step, buffer: Option<&Buffer>) -> Option<&mut Stored> {
        match buffer {
            Some(buffer) if step.job.is_heap(buffer) => Some(self.heap),
            Some(buffer) if buffer.space != Space::Shared => None,
            _ => Some(&mut self.block.stored),
        }
    }
}

fn key(step: &Step, spot: Spot) -> u64 {
    match spot.buffer {
        Some(_) => spot.address,
        None => local_key(step.warp, spot.lane, spot.address),
    }
}

/// A bit for each byte of the spot, within its aligned 8.
fn byte_bits(spot: Spot) -> u8 {
    u8::MAX >> (8 - spot.bytes) << (spot.address % 8)
}

fn is_all_written(buffer: &Buffer, footprint: &Footprint) -> bool {
    let small_whole = (buffer.bytes() <= SMALL_BUFFER_BYTES).then(|| 0..buffer.bytes());
    let of_lane = |lane: usize| {
        let offset: u64 = footprint.addresses[lane] - buffer.base();
        buffer.is_all_written(offset..offset + u64::from(footprint.bytes))
    };
    !buffer.tracks_writes()
        || (footprint.span(buffer).or(small_whole)).is_some_and(|span| buffer.is_all_written(span))
        || lanes::each(footprint.lanes).all(of_lane)
}
