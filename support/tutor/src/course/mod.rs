//! The exercises, in teaching order. Each has a starter and a solution in `exercises/`, and here
//! its hints and its cases, whose expected results are worked out on the CPU.
//!
//! Learners keep their files across releases, so an exercise's name and parameters never change.

mod cooperation;
mod indices;
mod speed;

use anyhow::{Context, Result};
use warpwise_source::{Function, Language};
use warpwise_words::counted;

use crate::case::Case;

pub struct Exercise {
    /// The kernel's name, which is also its file's.
    pub kernel: &'static str,
    pub starter: &'static str,
    pub task: Task,
    pub topic: &'static str,
    /// A nudge, and then most of the answer.
    pub hints: [&'static str; 2],
    /// The plainest first, since the first that fails is the one to be shown.
    pub(crate) cases: fn() -> Vec<Case>,
}

#[derive(Clone, Copy)]
pub enum Task {
    Finish,
    Mend,
    SpeedUp,
}

/// An `Exercise` whose kernel, starter and function of cases all go by one name.
macro_rules! exercise {
    ($name:ident, $task:ident, $topic:literal, $nudge:literal, $answer:literal $(,)?) => {
        $crate::course::Exercise {
            kernel: stringify!($name),
            starter: include_str!(concat!(
                "../../../../exercises/.starters/",
                stringify!($name),
                ".rs"
            )),
            task: $crate::course::Task::$task,
            topic: $topic,
            hints: [$nudge, $answer],
            cases: $name,
        }
    };
}
use exercise;

pub fn all() -> impl Iterator<Item = &'static Exercise> {
    [indices::ALL, cooperation::ALL, speed::ALL]
        .into_iter()
        .flatten()
}

/// By its name, its number in the list or the path of its file.
pub fn find(wanted: &str) -> Result<&'static Exercise> {
    let file = wanted.rsplit(['/', '\\']).next().unwrap_or(wanted);
    let kernel = file.trim_end_matches(".rs").replace('-', "_");
    let mut numbered = (1_usize..).zip(all());
    let found =
        numbered.find(|(number, one)| one.kernel == kernel || wanted.parse() == Ok(*number));
    found.map(|(_, exercise)| exercise).with_context(|| {
        let names: Vec<_> = all().map(Exercise::name).collect();
        format!(
            "there is no exercise {wanted:?}; they are {}",
            names.join(", ")
        )
    })
}

impl Exercise {
    pub fn name(&self) -> String {
        self.kernel.replace('_', "-")
    }

    pub fn file_name(&self) -> String {
        format!("{}.rs", self.kernel)
    }

    pub(crate) fn signature(&self) -> String {
        signature_in(self.starter, self.kernel).unwrap_or_default()
    }
}

impl Task {
    pub fn name(self) -> &'static str {
        match self {
            Self::Finish => "finish",
            Self::Mend => "mend",
            Self::SpeedUp => "speed up",
        }
    }
}

/// `fn name(a: A, b: B)`, on one line.
pub(crate) fn signature_in(source: &str, kernel: &str) -> Option<String> {
    let function: Function = Function::find(source, Language::Rust, kernel)?;
    Some(format!("fn {kernel}({})", function.parameters))
}

fn elements(len: usize) -> String {
    counted(len as u64, "element")
}

/// Numbers from 1 to 1,013 in a jumbled order. Up to that many, no two are equal.
fn jumbled(len: usize) -> Vec<u32> {
    // Cubing permutes the remainders of a prime that is not one more than a multiple of 3.
    (0..len as u64)
        .map(|i| ((i + 77).pow(3) % 1013 + 1) as u32)
        .collect()
}

/// Whole numbers from 1 to 9, whose sums of products a float holds exactly.
fn small_floats(len: usize) -> Vec<f32> {
    jumbled(len).iter().map(|n| (n % 9 + 1) as f32).collect()
}
