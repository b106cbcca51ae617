//! Turning what an instruction does to one lane into what it does to a warp.

use super::value::Value;
use crate::lanes::{self, Mask, Row, mask_of, vectorised};
use crate::registers::{Predicate, Register, Registers, Source};

/// An instruction that needs nothing but the registers of the given lanes.
pub type Compute = Box<dyn Fn(&mut Registers, Mask) + Send + Sync>;

vectorised! {
    /// Computes all 32 lanes at once and keeps the active ones, so `f` must take any bits calmly.
    pub fn all_lanes<const N: usize, F>(into: Register, from: [Source; N], f: F) -> Compute
    where
        F: Fn([u64; N]) -> u64 + Send + Sync + 'static,
    {
        Box::new(move |registers, lanes| {
            let mut rows = [registers.read(from[0]); N];
            for position in 1..N {
                rows[position] = registers.read(from[position]);
            }
            let result = Row::from_fn(|lane| {
                let mut values = [0; N];
                for position in 0..N {
                    values[position] = rows[position][lane];
                }
                f(values)
            });
            registers.write(into, &result, lanes);
        })
    }
}

/// Computes the active lanes one by one: for what is rare, or would not vectorise.
pub fn each_lane<const N: usize, F>(into: Register, from: [Source; N], f: F) -> Compute
where
    F: Fn([u64; N]) -> u64 + Send + Sync + 'static,
{
    Box::new(move |registers, lanes| {
        for lane in lanes::each(lanes) {
            let mut values = [0; N];
            for (value, &source) in values.iter_mut().zip(&from) {
                *value = registers.read(source)[lane];
            }
            registers.row_mut(into)[lane] = f(values);
        }
    })
}

vectorised! {
    /// Sets a predicate where `f` holds, or with `negate` where it does not.
    pub fn test<T: Value, F>(into: Predicate, from: [Source; 2], negate: bool, f: F) -> Compute
    where
        F: Fn(T, T) -> bool + Send + Sync + 'static,
    {
        Box::new(move |registers, lanes| {
            let (a, b) = (registers.read(from[0]), registers.read(from[1]));
            let truths = mask_of(|lane| f(T::from_register(a[lane]), T::from_register(b[lane])));
            registers.set(into, if negate { !truths } else { truths }, lanes);
        })
    }
}

/// [`all_lanes`] for one typed operand.
pub fn map<A: Value, D: Value>(
    into: Register,
    from: Source,
    f: impl Fn(A) -> D + Send + Sync + 'static,
) -> Compute {
    all_lanes(into, [from], move |[a]| {
        f(A::from_register(a)).to_register()
    })
}

pub fn map2<A: Value, B: Value, D: Value>(
    into: Register,
    from: [Source; 2],
    f: impl Fn(A, B) -> D + Send + Sync + 'static,
) -> Compute {
    all_lanes(into, from, move |[a, b]| {
        f(A::from_register(a), B::from_register(b)).to_register()
    })
}

pub fn map3<A: Value, D: Value>(
    into: Register,
    from: [Source; 3],
    f: impl Fn(A, A, D) -> D + Send + Sync + 'static,
) -> Compute {
    all_lanes(into, from, move |[a, b, c]| {
        f(
            A::from_register(a),
            A::from_register(b),
            D::from_register(c),
        )
        .to_register()
    })
}

pub fn add(into: Register, a: Source, b: Source) -> Compute {
    all_lanes(into, [a, b], |[a, b]| a.wrapping_add(b))
}
