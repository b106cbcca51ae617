//! Every result on which the emulator need not agree with the GPU, since PTX does not define it.

use std::f64::consts::PI;

use crate::case::{Case, Row};
use crate::values::Kind;

pub struct Exemption {
    pub reason: &'static str,
    /// Given a thread's operands, and its result on the GPU.
    pub applies: fn(&Case, &Row, u64) -> bool,
}

pub const EXEMPTIONS: &[Exemption] = &[
    Exemption {
        reason: "`sin.approx` and `cos.approx` have no bound beyond 100 pi",
        applies: |case: &Case, inputs: &Row, _| {
            let angle: f64 = operand(case, inputs, 0).abs();
            matches!(case.opcode(), "sin" | "cos") && angle.is_finite() && angle > 100.0 * PI
        },
    },
    Exemption {
        reason: "the driver may fuse a `mul` and an `add` that name no rounding mode",
        applies: |case: &Case, inputs: &Row, gpu: u64| {
            let [a, b, addend]: [f32; 3] =
                [0, 1, 2].map(|at: usize| operand(case, inputs, at) as f32);
            case.name == "mul.f32 before add" && gpu == a.mul_add(b, addend).to_bits().into()
        },
    },
];

/// An operand as a number; 0 unless it is a float.
fn operand(case: &Case, inputs: &Row, position: usize) -> f64 {
    match case.operands.get(position) {
        Some(Kind::Float(format)) => format.value(inputs[position]),
        _ => 0.0,
    }
}
