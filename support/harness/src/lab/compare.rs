//! Trying each variant in each language.

use std::cell::{RefCell, RefMut};

use anyhow::{Result, bail};
use warpwise::Kernels;

use super::lesson::Twins;
use super::{Lab, Outcome, Report, Row, Trial, Variant, Verdict};
use crate::bench;
use crate::device::explain;
use crate::error::{BadInput, Skip};
use crate::files::Language;

impl Lab<'_> {
    /// Calls `attempt` for every variant in both languages, or for those that the user chose.
    pub fn compare(
        &self,
        case: &str,
        size: usize,
        attempt: impl FnMut(&Trial) -> Result<Verdict>,
    ) -> Result<()> {
        self.compare_some(&self.lesson.variant_names(), case, size, attempt)
    }

    /// As `compare`, for a case that belongs to only some of the variants.
    pub fn compare_some(
        &self,
        variants: &[&str],
        case: &str,
        size: usize,
        mut attempt: impl FnMut(&Trial) -> Result<Verdict>,
    ) -> Result<()> {
        self.before_case(case);
        let first_row = self.report.borrow().rows.len();
        for _ in 0..if self.is_bench() { bench::ROUNDS } else { 1 } {
            for (place, (variant, language, kernels)) in (first_row..).zip(self.entrants(variants))
            {
                let row = self.try_one(variant, language, kernels, (case, size), &mut attempt)?;
                let failure = row.outcome.failure().map(str::to_owned);
                self.report.borrow_mut().put(place, row);
                // After a fault the context is dead, and the lesson's buffers with it.
                if let Some(reason) = failure {
                    bail!("{} in {language}: {reason}", variant.name);
                }
            }
        }
        self.after_case(case)
    }

    fn entrants(&self, variants: &[&str]) -> Vec<(&Variant, Language, &Kernels)> {
        let is_chosen =
            |name: &str| (self.session.variant.as_ref()).is_none_or(|chosen| chosen == name);
        let mut entrants: Vec<(&Variant, Language, &Kernels)> = Vec::new();
        for variant in self.lesson.variants {
            for (language, kernels) in &self.kernels {
                let takes_part: bool = match (variant.twins, language) {
                    (Twins::Peer, Language::Library) => self.is_bench(),
                    (Twins::Peer, _) | (_, Language::Library) => false,
                    _ => variants.contains(&variant.name) && is_chosen(variant.name),
                };
                entrants.extend(takes_part.then_some((variant, *language, kernels)));
            }
        }
        entrants
    }

    fn try_one(
        &self,
        variant: &Variant,
        language: Language,
        kernels: &Kernels,
        (case, size): (&str, usize),
        attempt: impl FnOnce(&Trial) -> Result<Verdict>,
    ) -> Result<Row> {
        let lesson: &str = self.lesson.name;
        self.progress
            .start(&format!("{lesson} {} in {language}", variant.name));
        let trial = Trial {
            variant: variant.name,
            language,
            kernels,
            gpu: self.gpu,
            bench: self.session.bench.as_ref(),
            do_times_count: !self.gpu.is_emulated() && !self.is_brief(),
            samples: RefCell::default(),
        };
        let outcome = match (language, variant.twins) {
            (Language::C, Twins::RustOnly) => Outcome::Skipped(format!(
                "in C this runs only as the program originals/{lesson}.cu"
            )),
            _ => outcome_of(attempt(&trial))?,
        };

        let seen = self.gpu.driver().take_observations();
        let mut report: RefMut<Report> = self.report.borrow_mut();
        report.launches += seen.launches;
        report.trace = seen.trace;
        Ok(Row {
            variant: variant.name,
            broken_on_purpose: variant.broken_on_purpose,
            language,
            case: case.to_owned(),
            size,
            outcome,
            samples: if self.is_brief() {
                Vec::new()
            } else {
                trial.samples.take()
            },
            findings: seen.findings,
            notes: seen.notes,
            profile: seen.profile,
        })
    }
}

fn outcome_of(attempt: Result<Verdict>) -> Result<Outcome> {
    match attempt.map_err(explain) {
        Ok(verdict) => Ok(Outcome::Checked(verdict)),
        Err(error) if error.is::<BadInput>() => Err(error),
        Err(error) if error.is::<Skip>() => Ok(Outcome::Skipped(error.to_string())),
        Err(error) => Ok(Outcome::Failed(format!("{error:#}"))),
    }
}
