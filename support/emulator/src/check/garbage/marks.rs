//! The garbage in one warp's registers.

use super::trace::{Birth, Cause, Trace};
use crate::check::step::Step;
use crate::lanes::{LANES, Mask, has};
use crate::program::{Cell, Function};
use crate::registers::Source;

/// A mark for each register and each predicate, stacked as those are.
#[derive(Default)]
pub struct Marks(Vec<Mark>);

#[derive(Default)]
struct Mark {
    garbage: Mask,
    /// Those of `garbage` that have had no value yet, and so have no trace.
    unset: Mask,
    traces: Option<Box<[Trace; LANES]>>,
}

impl Marks {
    pub fn enter(&mut self, lanes: Mask, function: &Function, frame: u32) {
        let (start, end): (usize, usize) = (
            2 * frame as usize,
            2 * (frame + function.registers) as usize,
        );
        self.0.resize_with(self.0.len().max(end), Mark::default);
        (self.0[start..end].iter_mut()).for_each(|mark: &mut Mark| mark.garbage &= !lanes);
        for &cell in &function.variables {
            let mark: &mut Mark = &mut self.0[place(frame, cell)];
            mark.garbage |= lanes;
            mark.unset |= lanes;
        }
    }

    /// The lanes in which `cell` has any garbage.
    #[inline]
    pub fn lanes(&self, step: &Step, cell: Cell) -> Mask {
        self.0[place(step.registers.frame, cell)].garbage
    }

    #[inline]
    pub fn lanes_of(&self, step: &Step, source: Source) -> Mask {
        (source.register()).map_or(0, |register| self.lanes(step, Cell::Value(register)))
    }

    pub fn get(&self, step: &Step, cell: Cell, lane: usize) -> Trace {
        let mark: &Mark = &self.0[place(step.registers.frame, cell)];
        match &mark.traces {
            _ if !has(mark.garbage, lane) => Trace::default(),
            Some(traces) if !has(mark.unset, lane) => traces[lane],
            _ => Trace {
                bits: if let Cell::Truth(_) = cell {
                    1
                } else {
                    u64::MAX
                },
                // Compilers leave a register unset for the padding of a vector.
                may_be_padding: true,
                birth: Birth {
                    reader: step.actor(lane),
                    cause: Cause::Variable,
                    serial: 0,
                },
            },
        }
    }

    pub fn get_of(&self, step: &Step, source: Source, lane: usize) -> Trace {
        let get = |register| self.get(step, Cell::Value(register), lane);
        source.register().map(get).unwrap_or_default()
    }

    #[inline]
    pub fn clear(&mut self, step: &Step, cell: Cell, lanes: Mask) {
        self.0[place(step.registers.frame, cell)].garbage &= !lanes;
    }

    pub fn set(&mut self, step: &Step, cell: Cell, lane: usize, trace: Trace) {
        let mark: &mut Mark = &mut self.0[place(step.registers.frame, cell)];
        mark.garbage &= !(1 << lane);
        if trace.is_garbage() {
            mark.garbage |= 1 << lane;
            mark.unset &= !(1 << lane);
            mark.traces.get_or_insert_default()[lane] = trace;
        }
    }
}

#[inline]
fn place(frame: u32, cell: Cell) -> usize {
    match cell {
        Cell::Value(register) => 2 * (frame + register.0) as usize,
        Cell::Truth(predicate) => 2 * (frame + predicate.0) as usize + 1,
    }
}
