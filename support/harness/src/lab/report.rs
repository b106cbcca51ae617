//! What came of a lesson.

use std::cmp::Reverse;
use std::path::PathBuf;

use warpwise_emulator::trace::Trace;
use warpwise_emulator::{Finding, Profile};

use super::timing::quantile;
use super::{Lesson, Verdict};
use crate::files::Language;

pub struct Report {
    pub lesson: &'static str,
    pub summary: &'static str,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
    pub files: Vec<PathBuf>,
    /// The names of those that it launched on the emulator.
    pub kernels: Vec<String>,
    /// Those that a session that traces has passed over.
    pub cases: Vec<String>,
    /// How many launches its trials made on the emulator.
    pub launches: u64,
    pub trace: Option<Trace>,
    /// What stopped the lesson before its end.
    pub failure: Option<String>,
}

/// What came of one trial.
pub struct Row {
    pub variant: &'static str,
    pub broken_on_purpose: bool,
    pub language: Language,
    pub case: String,
    pub size: usize,
    pub outcome: Outcome,
    /// The microseconds of each timed run.
    pub samples: Vec<f64>,
    pub findings: Vec<Finding>,
    pub notes: Vec<Finding>,
    pub profile: Option<Profile>,
}

pub enum Outcome {
    Checked(Verdict),
    Skipped(String),
    Failed(String),
}

impl Report {
    pub fn new(lesson: &Lesson) -> Self {
        Self {
            lesson: lesson.name,
            summary: lesson.summary,
            rows: Vec::new(),
            notes: Vec::new(),
            files: Vec::new(),
            kernels: Vec::new(),
            cases: Vec::new(),
            launches: 0,
            trace: None,
            failure: None,
        }
    }

    /// Adds a row, or joins it to that of an earlier round. A wrong result is never replaced.
    pub fn put(&mut self, place: usize, row: Row) {
        let Some(earlier) = self.rows.get_mut(place) else {
            return self.rows.push(row);
        };
        earlier.samples.extend(row.samples);
        if !earlier.is_wrong() {
            earlier.outcome = row.outcome;
        }
    }

    pub fn all_well(&self) -> bool {
        self.failure.is_none() && !self.rows.iter().any(Row::is_wrong)
    }

    /// Those that were tried, in the order of their first trials.
    pub fn variants(&self) -> Vec<&'static str> {
        let mut variants = Vec::new();
        for row in &self.rows {
            if !variants.contains(&row.variant) {
                variants.push(row.variant);
            }
        }
        variants
    }

    /// For each variant in each language, its largest case that was profiled.
    pub fn largest_profiles(&self) -> Vec<(&Row, &Profile)> {
        let largest = |variant, language| {
            (self.rows.iter())
                .filter(|row| (row.variant, row.language) == (variant, language))
                .filter_map(|row| Some((row, row.profile.as_ref()?)))
                .min_by_key(|(row, _)| Reverse(row.size))
        };
        (self.variants().into_iter())
            .flat_map(|variant| Language::BOTH.map(|language| largest(variant, language)))
            .flatten()
            .collect()
    }
}

impl Row {
    /// The median.
    pub fn micros(&self) -> Option<f64> {
        quantile(&self.samples, 0.5)
    }

    /// The interquartile range.
    pub fn spread(&self) -> Option<f64> {
        Some(quantile(&self.samples, 0.75)? - quantile(&self.samples, 0.25)?)
    }

    /// Whether it counts against the run.
    pub fn is_wrong(&self) -> bool {
        match &self.outcome {
            Outcome::Checked(verdict) => {
                !self.broken_on_purpose && (!verdict.ok || !self.findings.is_empty())
            }
            Outcome::Skipped(_) => false,
            Outcome::Failed(_) => true,
        }
    }
}

impl Outcome {
    pub fn verdict(&self) -> Option<&Verdict> {
        if let Self::Checked(verdict) = self {
            Some(verdict)
        } else {
            None
        }
    }

    pub fn skipped(&self) -> Option<&str> {
        if let Self::Skipped(reason) = self {
            Some(reason)
        } else {
            None
        }
    }

    pub fn failure(&self) -> Option<&str> {
        if let Self::Failed(reason) = self {
            Some(reason)
        } else {
            None
        }
    }
}
