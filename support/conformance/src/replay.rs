//! Comparing the emulator with a recording.

use std::fmt;

use anyhow::{Context, Result, ensure};

use crate::bounds::Bound;
use crate::case::{Case, Outcome, Row};
use crate::kernel::RESULTS;
use crate::values::Kind;
use crate::{Bench, EXEMPTIONS, Recording};

/// One result of one thread, on both devices.
pub struct Comparison<'a> {
    pub case: &'a Case,
    pub inputs: Row,
    pub column: usize,
    pub gpu: u64,
    pub emulator: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Identical,
    WithinBound,
    /// For this reason.
    Exempt(&'static str),
    Wrong,
}

/// Runs `case` on `bench`, and pairs each result with the recorded one.
pub fn replay<'a>(
    bench: &Bench,
    case: &'a Case,
    recording: &Recording,
) -> Result<Vec<Comparison<'a>>> {
    let name = &case.name;
    let entry = recording
        .find(name)
        .with_context(|| format!("`{name}` has no recording"))?;
    ensure!(
        entry.fingerprint == case.fingerprint(),
        "the PTX or the inputs of `{name}` have changed since it was recorded"
    );
    let (gpu, emulator) = (&entry.outcome, bench.run(case).context(name.clone())?);
    let lengths = |outcome: &Outcome| outcome.columns.iter().map(Vec::len).collect::<Vec<_>>();
    ensure!(
        lengths(gpu) == lengths(&emulator),
        "the recording of `{name}` is damaged"
    );
    ensure!(
        gpu.printed == emulator.printed,
        "`{name}` prints\n{}\nwhere the GPU printed\n{}",
        emulator.printed,
        gpu.printed
    );

    let mut comparisons = Vec::new();
    for (thread, &inputs) in case.inputs.iter().enumerate() {
        comparisons.extend((0..case.results.len()).map(|column| Comparison {
            case,
            inputs,
            column,
            gpu: gpu.columns[column][thread],
            emulator: emulator.columns[column][thread],
        }));
    }
    Ok(comparisons)
}

impl Comparison<'_> {
    pub fn verdict(&self) -> Verdict {
        if self.gpu == self.emulator {
            Verdict::Identical
        } else if let Kind::Float(format) = self.case.results[self.column]
            && let Some(bound) = Bound::of(self.case, &self.inputs, self.column)
            && bound.allows(format, self.gpu, self.emulator)
        {
            Verdict::WithinBound
        } else {
            let exemption = EXEMPTIONS
                .iter()
                .find(|exemption| (exemption.applies)(self.case, &self.inputs, self.gpu));
            exemption.map_or(Verdict::Wrong, |exemption| {
                Verdict::Exempt(exemption.reason)
            })
        }
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for operand in &self.inputs[..self.case.operands.len()] {
            write!(f, "{operand:x} ")?;
        }
        write!(f, "-> {} = {:x}", RESULTS[self.column], self.gpu)?;
        let remark = match self.verdict() {
            Verdict::Identical => return Ok(()),
            Verdict::WithinBound => "within the bound",
            Verdict::Exempt(reason) => reason,
            Verdict::Wrong => "wrong",
        };
        write!(
            f,
            " on the GPU, {:x} on the emulator ({remark})",
            self.emulator
        )
    }
}
