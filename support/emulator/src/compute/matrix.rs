//! What a tensor core does: `D = A B + C`, on small matrices that are spread over a warp's registers.

use super::half::{Half, exponent_of, two_to};
use super::value::{Integer, Value};
use crate::lanes::{LANES, Mask, Row};
use crate::registers::{Register, Registers, Source};

/// No fragment has more elements.
const MAX_ELEMENTS: usize = 512;
/// The bits that an H100 keeps of each term of a sum, below the leading bit of the greatest.
const KEPT_BITS: i32 = 25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Half(Half),
    /// An `f32` of which the last 13 bits are ignored.
    Tf32,
    F32,
    F64,
    Integer(Integer),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    A,
    B,
    /// Or D.
    C,
}

/// How a matrix lies in registers. Lanes go in eight groups of four.
#[derive(Clone, Copy)]
pub struct Fragment {
    pub part: Part,
    pub number: Number,
    pub rows: usize,
    pub columns: usize,
}

pub struct Product {
    pub terms: [(Fragment, Vec<Source>); 3],
    pub result: (Fragment, Vec<Register>),
    pub saturates: bool,
    /// How many products go into one rounded sum.
    pub batch: usize,
}

impl Number {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half(_) => 16,
            Self::Tf32 | Self::F32 => 32,
            Self::F64 => 64,
            Self::Integer(int) => int.bits,
        }
    }

    fn value(self, bits: u64) -> f64 {
        match self {
            Self::Half(half) => half.value(bits),
            Self::Tf32 => f32::from_register(bits & !0x1FFF).into(),
            Self::F32 => f32::from_register(bits).into(),
            Self::F64 => f64::from_bits(bits),
            Self::Integer(int) => int.extend(bits) as i64 as f64,
        }
    }

    /// The worth of the leading bit that the format gives `value`, or 0 for a zero.
    fn unit(self, value: f64) -> f64 {
        let least: i32 = match self {
            Self::Half(half) => half.least_exponent,
            _ => f32::MIN_EXP - 1,
        };
        if value == 0.0 {
            0.0
        } else {
            two_to(exponent_of(value).clamp(least, 200))
        }
    }

    fn round(self, sum: f64, saturates: bool) -> u64 {
        match self {
            Self::Half(half) => half.nearest(sum),
            Self::F64 => sum.to_bits(),
            Self::Integer(int) if saturates => int.saturate(sum as i128) & int.mask(),
            Self::Integer(int) => sum as i64 as u64 & int.mask(),
            // Towards zero.
            Self::Tf32 | Self::F32 => {
                let nearest: f32 = sum as f32;
                let is_above: bool =
                    f64::from(nearest).abs() > sum.abs() && sum.abs() < two_to(128);
                nearest.to_register() - u64::from(is_above)
            }
        }
    }
}

impl Fragment {
    pub fn per_register(self) -> usize {
        (32 / self.number.bits()).max(1) as usize
    }

    pub fn registers(self) -> usize {
        self.rows * self.columns / LANES / self.per_register()
    }

    /// The row and the column of a lane's element, counted through its registers. Some fragments have
    /// more registers than they need, which repeat the first.
    pub fn place(self, lane: usize, element: usize) -> (usize, usize) {
        let element: usize = element % (self.rows * self.columns / LANES);
        let run: usize = if self.part == Part::C {
            2
        } else {
            self.per_register()
        };
        let (tile, across): (usize, usize) = (element / run, lane % 4 * run + element % run);
        let group: usize = lane / 4;
        if self.part == Part::B {
            let tiles_down: usize = self.rows / (4 * run);
            (
                tile % tiles_down * 4 * run + across,
                tile / tiles_down * 8 + group,
            )
        } else {
            let tiles_down: usize = self.rows / 8;
            (
                tile % tiles_down * 8 + group,
                tile / tiles_down * 4 * run + across,
            )
        }
    }

    /// A goes by rows and B by columns, so that a sum runs along both.
    fn read(self, registers: &Registers, from: &[Source]) -> [f64; MAX_ELEMENTS] {
        let (mut values, per): ([f64; MAX_ELEMENTS], usize) =
            ([0.0; MAX_ELEMENTS], self.per_register());
        for element in 0..self.registers() * per {
            let row: &Row = registers.read(from[element / per]);
            let shift: u32 = (element % per) as u32 * self.number.bits();
            for lane in 0..LANES {
                let index: usize = match (self.part, self.place(lane, element)) {
                    (Part::B, (row, column)) => column * self.rows + row,
                    (_, (row, column)) => row * self.columns + column,
                };
                values[index] = self.number.value(row[lane] >> shift);
            }
        }
        values
    }
}

impl Product {
    pub fn apply(&self, registers: &mut Registers, lanes: Mask) {
        let [a, b, c]: [[f64; MAX_ELEMENTS]; 3] =
            (self.terms.each_ref()).map(|(fragment, from)| fragment.read(registers, from));
        let (factor, depth): (Number, usize) = (self.terms[0].0.number, self.terms[0].0.columns);
        let [a_units, b_units]: [[f64; MAX_ELEMENTS]; 2] =
            [a, b].map(|values| values.map(|value: f64| factor.unit(value)));
        let (d, into): &(Fragment, Vec<Register>) = &self.result;

        let element = |(row, column): (usize, usize)| {
            let (mut sum, mut number): (f64, Number) =
                (c[row * d.columns + column], self.terms[2].0.number);
            let mut bits: u64 = 0;
            for start in (0..depth).step_by(self.batch) {
                let [i, j]: [usize; 2] = [row, column].map(|line: usize| line * depth + start);
                let [a, a_units, b, b_units]: [&[f64]; 4] =
                    [&a[i..], &a_units[i..], &b[j..], &b_units[j..]].map(|all| &all[..self.batch]);
                sum = match factor {
                    Number::F64 | Number::Integer(_) => {
                        (a.iter().zip(b)).fold(sum, |sum: f64, (a, &b)| a.mul_add(b, sum))
                    }
                    _ => aligned_sum([a, b], [a_units, b_units], (sum, number.unit(sum))),
                };
                (bits, number) = (d.number.round(sum, self.saturates), d.number);
                sum = number.value(bits);
            }
            bits
        };
        for (position, &register) in into.iter().enumerate() {
            let per: usize = d.per_register();
            let packed = |lane: usize| {
                let part = |at: usize| {
                    element(d.place(lane, position * per + at)) << (at as u32 * d.number.bits())
                };
                (0..per).map(part).sum()
            };
            registers.write(register, &Row::from_fn(packed), lanes);
        }
    }
}

/// The exact products and `start`, each cut off at the same bit, as the hardware lines them up.
#[inline]
fn aligned_sum(
    [a, b]: [&[f64]; 2],
    [a_units, b_units]: [&[f64]; 2],
    (start, unit): (f64, f64),
) -> f64 {
    let units = a_units
        .iter()
        .zip(b_units)
        .map(|(a, b): (&f64, &f64)| a * b);
    let greatest: f64 = units.fold(unit, f64::max);
    let scale: f64 = if greatest > 0.0 {
        two_to(KEPT_BITS) / greatest
    } else {
        1.0
    };
    let terms = a
        .iter()
        .zip(b)
        .map(|(a, b): (&f64, &f64)| (a * b * scale).trunc());
    terms.fold((start * scale).trunc() + 0.0, |sum: f64, term: f64| {
        sum + term
    }) / scale
}
