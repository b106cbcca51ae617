//! How far an approximate result may lie from the GPU's.
//!
//! The PTX manual bounds an instruction's distance from the true value. The emulator gives the true
//! value rounded, so the same bound serves between the two, with half a step more for that rounding.

use std::f64::consts::PI;

use crate::case::{Case, Row};
use crate::float::Format;

#[derive(Clone, Copy)]
pub enum Bound {
    /// So many representable numbers.
    Steps(u64),
    /// Two to this power.
    Absolute(f64),
    /// Two to this power, times the result.
    Relative(f64),
}

impl Bound {
    /// `None` where every bit must agree.
    pub fn of(case: &Case, inputs: &Row, column: usize) -> Option<Self> {
        let a = Format::F32.value(inputs[0]);
        Some(match case.opcode() {
            "div" if case.is("approx") || case.is("full") => Self::Steps(2),
            // These two are built on approximate instructions, and inherit the bound of `ex2`.
            "expf_logf" | "powf_atan2f" if column == 0 => Self::Steps(2),
            _ if !case.is("approx") => return None,
            _ if case.is("f16") || case.is("bf16") => Self::Steps(1),
            // The manual gives no bounds for doubles. With `.ftz` they have 20 bits of fraction.
            _ if case.is("ftz.f64") => Self::Steps(1 << 32),
            _ if case.is("f64") => Self::Steps(1),
            "rcp" => Self::Steps(1),
            "ex2" => Self::Steps(2),
            "sqrt" => Self::Relative(-23.0),
            "rsqrt" => Self::Relative(-22.9),
            "tanh" => Self::Relative(-11.0),
            "lg2" if 0.5 < a && a < 2.0 => Self::Absolute(-22.0),
            "lg2" => Self::Relative(-22.0),
            "sin" | "cos" if a.abs() <= 2.0 * PI => Self::Absolute(-20.5),
            "sin" | "cos" => Self::Absolute(-14.7),
            _ => return None,
        })
    }

    /// No bound reaches a NaN or an infinity.
    pub fn allows(self, format: Format, gpu: u64, emulator: u64) -> bool {
        let [theirs, ours] = [gpu, emulator].map(|bits| format.value(bits));
        let error = (theirs - ours).abs() - format.step(emulator) / 2.0;
        let is_close = match self {
            Self::Steps(steps) => gpu.abs_diff(emulator) <= steps,
            Self::Absolute(power) => error <= power.exp2(),
            Self::Relative(power) => error <= power.exp2() * ours.abs(),
        };
        theirs.is_finite() && ours.is_finite() && is_close
    }
}
