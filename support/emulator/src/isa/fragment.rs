//! Moving matrices between memory and a warp's registers.
//!
//! Each instruction becomes plain loads or stores by the lanes, which the checker and the counters
//! know already.

use warpwise_ptx::{Operand, Type};

use super::collective::gather_warp;
use super::matrix::{Shape, take_fragment, take_number, take_shape};
use super::{memory, moves};
use crate::Space;
use crate::compute::{Fragment, Number, Part, all_lanes};
use crate::decode::{Decoded, Decoder};
use crate::lanes::{ALL, Mask, Row};
use crate::program::{Access, Op, Spread};
use crate::registers::{Condition, Predicate, Register, Registers, Source};

/// A fragment's matrix in memory.
struct Matrix {
    fragment: Fragment,
    is_by_rows: bool,
    space: Option<Space>,
    offset: i64,
    /// Copies of the address and of the elements from one line to the next, which no result overwrites.
    base_and_stride: [Source; 2],
    /// Holds each access's address in its turn.
    address: Register,
}

/// `wmma.load`, `wmma.store`
pub fn load_or_store(d: &mut Decoder) -> Decoded {
    let is_load: bool = d.require_any(&["load", "store"])? == "load";
    let part: Part = match d.require_any(&["a", "b", "c", "d"])? {
        "a" => Part::A,
        "b" => Part::B,
        _ => Part::C,
    };
    let shape: Shape = take_shape(d)?;
    let number: Number = take_number(d).map_or_else(|| d.unsupported_type(), Ok)?;
    let (is_by_rows, stated): (bool, Option<Space>) =
        (d.require_any(&["row", "col"])? == "row", moves::space(d));
    let ((fragment, registers), (space, base, offset)) = if is_load {
        (
            take_fragment(d, part, number, shape)?,
            memory::address(d, stated)?,
        )
    } else {
        let address: (Option<Space>, Source, i64) = memory::address(d, stated)?;
        (take_fragment(d, part, number, shape)?, address)
    };
    let stride: Source = match d.peek_operand() {
        Some(_) => d.source(Type::Unsigned(32))?,
        None => d.constant(if is_by_rows {
            fragment.columns
        } else {
            fragment.rows
        } as u64),
    };

    gather_warp(d);
    let matrix: Matrix = Matrix {
        fragment,
        is_by_rows,
        space,
        offset,
        base_and_stride: [base, stride].map(|source: Source| shifted(d, source, 0).into()),
        address: d.temporary(),
    };
    for (position, register) in registers.iter().enumerate() {
        match is_load {
            true => matrix.load(d, position, register)?,
            false => matrix.store(d, position, register)?,
        }
    }
    gather_warp(d);
    Ok(())
}

impl Matrix {
    /// The bits of one access, and how many of them make up a register.
    fn pieces(&self) -> (u32, usize) {
        let (bits, per): (u32, usize) = (self.fragment.number.bits(), self.fragment.per_register());
        let lie_together: bool = self.is_by_rows == (self.fragment.part != Part::B);
        if lie_together {
            (bits * per as u32, 1)
        } else {
            (bits, per)
        }
    }

    fn access(&self, d: &mut Decoder, position: usize, piece: usize) -> Access {
        let (fragment, is_by_rows): (Fragment, bool) = (self.fragment, self.is_by_rows);
        let element: usize = position * fragment.per_register() + piece;
        let coordinate = |is_row: bool| {
            Row::from_fn(|lane: usize| {
                let (row, column): (usize, usize) = fragment.place(lane, element);
                (if is_row { row } else { column }) as u64
            })
        };
        let (lines, within): (Row, Row) = (coordinate(is_by_rows), coordinate(!is_by_rows));
        let ([base, stride], into): ([Source; 2], Register) = (self.base_and_stride, self.address);
        let bytes: u64 = (fragment.number.bits() / 8).into();
        let find = move |registers: &mut Registers, lanes: Mask| {
            let (bases, strides): (&Row, &Row) = (registers.read(base), registers.read(stride));
            let index = |lane: usize| lines[lane] * u64::from(strides[lane] as u32) + within[lane];
            let addresses: Row =
                Row::from_fn(|lane: usize| bases[lane].wrapping_add(index(lane) * bytes));
            registers.write(into, &addresses, lanes);
        };
        d.trace(&[into], &[base, stride], Spread::Upward, Box::new(find));
        Access::plain(
            (self.space, into.into(), self.offset),
            Type::Bits(self.pieces().0 as u8),
        )
    }

    fn load<'m>(&self, d: &mut Decoder<'_, 'm>, position: usize, operand: &'m Operand) -> Decoded {
        let (into, (bits, pieces)): (Register, (u32, usize)) =
            (d.destination_of(operand)?, self.pieces());
        for piece in 0..pieces {
            let loaded: Register = if piece == 0 { into } else { d.temporary() };
            let access: Access = self.access(d, position, piece);
            d.emit(Op::Load(access, vec![loaded]));
            if piece > 0 {
                insert(d, into, loaded, piece as u32 * bits);
            }
        }
        Ok(())
    }

    fn store<'m>(&self, d: &mut Decoder<'_, 'm>, position: usize, operand: &'m Operand) -> Decoded {
        let (bits, pieces): (u32, usize) = self.pieces();
        let from: Source = d.source_of(operand, Type::Float(bits.max(32) as u8))?;
        for piece in 0..pieces {
            let value: Register = shifted(d, from, piece as u32 * bits);
            let access: Access = self.access(d, position, piece);
            d.emit(Op::Store(access, vec![value.into()]));
        }
        Ok(())
    }
}

fn shifted(d: &mut Decoder, from: Source, down: u32) -> Register {
    let into: Register = d.temporary();
    let shift = all_lanes(into, [from], move |[bits]: [u64; 1]| bits >> down);
    d.trace(&[into], &[from], Spread::Bitwise, shift);
    into
}

/// `into` has zeros from bit `at` on.
pub fn insert(d: &mut Decoder, into: Register, piece: Register, at: u32) {
    let from: [Source; 2] = [into.into(), piece.into()];
    let join = all_lanes(into, from, move |[low, high]: [u64; 2]| low | high << at);
    d.trace(&[into], &from, Spread::Bitwise, join);
}

/// `ldmatrix`: each of the first lanes loads a row of eight, and then they share them out.
pub fn load_rows(d: &mut Decoder) -> Decoded {
    for modifier in ["sync", "aligned", "m8n8", "b16"] {
        d.require_any(&[modifier])?;
    }
    let count: &str = d.require_any(&["x1", "x2", "x4"])?;
    let (transposes, stated): (bool, Option<Space>) = (d.take("trans"), moves::space(d));
    let into = d
        .elements()?
        .iter()
        .map(|operand: &Operand| d.destination_of(operand));
    let into: Vec<Register> = into.collect::<Decoded<_>>()?;
    if count != format!("x{}", into.len()) {
        return Err("it needs a register for each matrix".into());
    }
    let access: Access = Access::plain(memory::address(d, stated)?, Type::Bits(32));

    gather_warp(d);
    let (guard, has_row): (Condition, Predicate) = (d.guard, d.scratch_predicate());
    let loaders: Mask = ALL >> (32 - 8 * into.len());
    let choose = move |registers: &mut Registers, lanes: Mask| {
        registers.set(has_row, loaders & registers.test(guard), lanes);
    };
    d.emit_if(Condition::ALWAYS, Op::Compute(Box::new(choose)));
    let words: [Register; 4] = [(); 4].map(|()| d.temporary());
    d.emit_if(has_row.into(), Op::Load(access, words.into()));

    let results: Vec<Register> = into.clone();
    let share = move |registers: &mut Registers, lanes: Mask| {
        let words: [Row; 4] = words.map(|word: Register| *registers.read(word));
        for (matrix, &result) in results.iter().enumerate() {
            let at = |row: usize, column: usize| {
                words[column / 2][8 * matrix + row] >> (column % 2 * 16) & 0xFFFF
            };
            let half = |lane: usize, which: usize| match (lane / 4, lane % 4 * 2 + which) {
                (row, column) if transposes => at(column, row),
                (row, column) => at(row, column),
            };
            registers.write(
                result,
                &Row::from_fn(|lane: usize| half(lane, 0) | half(lane, 1) << 16),
                lanes,
            );
        }
    };
    d.trace(
        &into,
        &words.map(Source::from),
        Spread::Parts(16),
        Box::new(share),
    );
    gather_warp(d);
    Ok(())
}
