//! What an instruction makes of garbage in its operands.
//!
//! For most, all of the result is garbage. Those that can drop some, such as a mask or a choice, are
//! tried out with the garbage as zeros and as ones: the bits that change are the result's garbage.
//! So no instruction needs a second description.

use super::marks::Marks;
use super::trace::Trace;
use crate::check::step::Step;
use crate::lanes::{self, LANES, Mask, Row, has, mask_of};
use crate::program::{Cell, Flow, Instruction, Op, Spread};
use crate::registers::Registers;

/// An operand, its value, and the bits of it that are garbage.
type Operand = (Cell, Row, Row);

/// Called before the instruction runs. In `lanes` of the step, some operand has garbage.
#[cold]
pub fn spread(marks: &mut Marks, step: &mut Step, flow: &Flow, lanes: Mask) {
    let mut joined: [Trace; LANES] = Default::default();
    let mut operands: Vec<Operand> = Vec::new();
    for &cell in &flow.reads {
        let mut garbage: Row = Row::default();
        for lane in lanes::each(lanes & marks.lanes(step, cell)) {
            let trace: Trace = marks.get(step, cell, lane);
            (garbage[lane], joined[lane]) = (trace.bits, joined[lane].join(trace));
        }
        if garbage != Row::default() {
            operands.push((cell, read(step.registers, cell), garbage));
        }
    }
    let mut lanes: Mask = lanes;
    if let Spread::Parts(_) = flow.spread {
        // It may go to any lane.
        let all: Trace = joined.iter().copied().fold(Trace::default(), Trace::join);
        joined = joined.map(|own: Trace| if own.is_garbage() { own } else { all });
        lanes = step.lanes;
    }
    let changed: Vec<Row> = match flow.spread {
        Spread::Whole => vec![Row::splat(u64::MAX); flow.writes.len()],
        _ => changed_bits(step, flow, lanes, &operands),
    };
    for (&(cell, width), changed) in flow.writes.iter().zip(changed) {
        marks.clear(step, cell, step.lanes);
        for lane in lanes::each(lanes) {
            let (trace, bits): (Trace, u64) = (joined[lane], changed[lane]);
            let trace: Trace = match flow.spread {
                Spread::Bitwise => trace.at(bits & width),
                Spread::Parts(part) => trace.smeared(whole_parts(bits, part) & width),
                _ => trace.smeared((bits | bits.wrapping_neg()) & width),
            };
            marks.set(step, cell, lane, trace);
        }
    }
}

fn whole_parts(bits: u64, part: u32) -> u64 {
    let parts = (0..64 / part).map(|index: u32| u64::MAX >> (64 - part) << (index * part));
    parts.filter(|part: &u64| part & bits != 0).sum()
}

/// For each result, the bits that differ between some of the tries.
fn changed_bits(step: &mut Step, flow: &Flow, lanes: Mask, operands: &[Operand]) -> Vec<Row> {
    let actual: Vec<Row> = results(step, flow, lanes, &[], 0);
    let mut changed: Vec<Row> = vec![Row::default(); actual.len()];
    // Each alone, since two may cancel; and all together, since one may mask another.
    let is_enough: bool = operands.len() == 1 || matches!(flow.spread, Spread::Parts(_));
    let alone: &[Operand] = if is_enough { &[] } else { operands };
    for varied in alone.chunks(1).chain([operands]) {
        for fill in [0, u64::MAX] {
            let tried: Vec<Row> = results(step, flow, lanes, varied, fill);
            for ((changed, tried), actual) in changed.iter_mut().zip(tried).zip(&actual) {
                *changed = Row::from_fn(|lane: usize| changed[lane] | tried[lane] ^ actual[lane]);
            }
        }
    }
    changed
}

/// Runs the instruction with `fill` for the garbage of the `varied`, and undoes that.
fn results(step: &mut Step, flow: &Flow, lanes: Mask, varied: &[Operand], fill: u64) -> Vec<Row> {
    let code: &[Instruction] = &step.job.program.code[step.pc as usize..];
    let registers: &mut Registers = step.registers;
    let written = || flow.writes.iter().map(|write: &(Cell, u64)| write.0);
    let before: Vec<Row> = written().map(|cell: Cell| read(registers, cell)).collect();
    for (cell, value, garbage) in varied {
        let filled = |lane: usize| value[lane] & !garbage[lane] | fill & garbage[lane];
        write(registers, *cell, &Row::from_fn(filled), lanes);
    }
    for instruction in &code[..flow.operations as usize] {
        if let Op::Compute(compute) = &instruction.op {
            compute(registers, lanes);
        }
    }
    let results: Vec<Row> = written().map(|cell: Cell| read(registers, cell)).collect();
    let operands = varied
        .iter()
        .map(|operand: &Operand| (operand.0, &operand.1));
    for (cell, value) in written().zip(&before).chain(operands) {
        write(registers, cell, value, lanes);
    }
    results
}

fn read(registers: &Registers, cell: Cell) -> Row {
    match cell {
        Cell::Value(register) => *registers.read(register),
        Cell::Truth(predicate) => {
            let truths: Mask = registers.test(predicate.into());
            Row::from_fn(|lane: usize| has(truths, lane).into())
        }
    }
}

fn write(registers: &mut Registers, cell: Cell, values: &Row, lanes: Mask) {
    match cell {
        Cell::Value(register) => registers.write(register, values, lanes),
        Cell::Truth(predicate) => {
            registers.set(
                predicate,
                mask_of(|lane: usize| values[lane] & 1 == 1),
                lanes,
            );
        }
    }
}
