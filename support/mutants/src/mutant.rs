//! A subject with one change, and the choice of those that are measured.

use std::collections::HashSet;

use anyhow::{Context, Result};

use crate::operators::{self, Edits};
use crate::statement::{self, Statement};
use crate::subject::{Subject, Way};

/// Or an unrolled loop would count for more than all other kernels together.
const MOST_FOR_A_KERNEL_AND_OPERATOR: usize = 4;
/// In place of an operator: the subject as it is, in which nothing may be found.
pub const UNCHANGED: &str = "unchanged";

pub struct Mutant<'a> {
    pub subject: &'a Subject,
    pub operator: &'static str,
    /// Of the kernel and the change. It orders the sample, and ties a recorded result to its mutant.
    pub digest: u32,
    kernel: String,
    edits: Edits,
}

/// All that can be made of the kernels in the subject's module, whether it launches them or not.
pub fn all_of(subject: &Subject) -> Result<Vec<Mutant<'_>>> {
    let mut mutants: Vec<Mutant> = vec![Mutant {
        subject,
        operator: UNCHANGED,
        digest: 0,
        kernel: String::new(),
        edits: Edits::new(),
    }];
    for (kernel, statements) in statement::kernels(&subject.ptx)? {
        let code: String = statements.iter().map(|one: &Statement| one.text).collect();
        let digest: u32 = crc32fast::hash(code.as_bytes());
        for operator in &operators::ALL {
            for at in 0..statements.len() {
                for (nth, edits) in (operator.apply)(&statements, at).into_iter().enumerate() {
                    let change: String = format!("{at} {nth} {} {digest}", operator.name);
                    mutants.push(Mutant {
                        subject,
                        operator: operator.name,
                        digest: crc32fast::hash(change.as_bytes()),
                        kernel: kernel.clone(),
                        edits,
                    });
                }
            }
        }
    }
    mutants.sort_by_key(|one: &Mutant| one.digest);
    Ok(mutants)
}

/// Each kernel is tried by the first subject that launches it.
pub fn sample(subjects: &[Subject]) -> Result<Vec<Mutant<'_>>> {
    let mut sample: Vec<Mutant> = Vec::new();
    let mut taken: HashSet<(&str, String)> = HashSet::new();
    for subject in subjects {
        let mut kernels: Vec<String> = subject.run(&subject.ptx, Way::Plain)?.kernels;
        kernels.retain(|kernel: &String| taken.insert((&subject.ptx, kernel.clone())));
        if kernels.is_empty() {
            continue;
        }
        let first: usize = sample.len();
        for mutant in all_of(subject)? {
            let is_alike =
                |one: &&Mutant| (one.operator, &one.kernel) == (mutant.operator, &mutant.kernel);
            let alike: usize = sample[first..].iter().filter(is_alike).count();
            let is_launched: bool =
                mutant.operator == UNCHANGED || kernels.contains(&mutant.kernel);
            if is_launched && alike < MOST_FOR_A_KERNEL_AND_OPERATOR {
                sample.push(mutant);
            }
        }
    }
    Ok(sample)
}

pub fn named<'a>(subjects: &'a [Subject], name: &str) -> Result<Mutant<'a>> {
    let is_its = |one: &&Subject| name.starts_with(&format!("{}/", one.name));
    let all: Vec<Mutant> = (subjects.iter().find(is_its)).map_or(Ok(Vec::new()), all_of)?;
    (all.into_iter().find(|one: &Mutant| one.name() == name))
        .with_context(|| format!("today's kernels have no mutant {name}"))
}

impl Mutant<'_> {
    pub fn name(&self) -> String {
        format!(
            "{}/{}/{:08x}",
            self.subject.name, self.operator, self.digest
        )
    }

    pub fn ptx(&self) -> String {
        let mut ptx: String = self.subject.ptx.clone();
        for (span, text) in self.edits.iter().rev() {
            ptx.replace_range(span.clone(), text);
        }
        ptx
    }

    /// The lines that differ.
    pub fn change(&self) -> String {
        let mut words: String = format!("in {}:", self.kernel);
        for (number, (old, new)) in (1..).zip(self.subject.ptx.lines().zip(self.ptx().lines())) {
            if old != new {
                words += &format!("\n{number:>5} -{old}\n{number:>5} +{new}");
            }
        }
        words
    }
}
