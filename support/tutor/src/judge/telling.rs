//! What a verdict shows of a case: its goals, its inputs, its results and what it printed.

use anyhow::Result;
use warpwise_values::{Array, Contents, Element, Mismatch, Value};
use warpwise_words::{counted, grouped, one_line};

use super::attempt::Attempt;
use crate::goal::{Counter, Goal};
use crate::set::{Argument, Case, Exercise, Launch};
use crate::verdict::{Status, Verdict};

const MOST_PRINTED_LINES: usize = 20;
const LONGEST_LINE: usize = 200;
const MOST_SHOWN: usize = 64;
const IN_A_ROW: usize = 16;

/// The verdict on an answer that gets through every case.
pub fn all_right(exercise: &Exercise) -> Verdict {
    Status::Done.because(match exercise.cases.len() {
        1 => "Right, with no findings.".to_owned(),
        cases => format!("Right in all {cases} cases, with no findings."),
    })
}

impl Verdict {
    /// Holds a case that was right to its goals. `explain` may say where a missed one was lost.
    pub(super) fn measure(
        &mut self,
        index: usize,
        case: &Case,
        count: impl Fn(&Counter) -> u64,
        explain: impl Fn(Goal) -> Option<String>,
    ) {
        if !case.goals.is_empty() {
            self.message += &format!("\n\nWith {}:", case.title);
        }
        for &goal in &case.goals {
            let (is_met, words): (bool, String) = goal.measure(count(goal.counter));
            self.message += &words;
            if !is_met {
                self.message += &explain(goal).unwrap_or_default();
                (self.status, self.case) = (Status::MissedGoal, self.case.or(Some(index)));
            }
        }
    }
}

/// Whether its numbers are few enough to be read.
fn is_small(case: &Case) -> bool {
    case.launch().is_some_and(|launch: &Launch| {
        let mut arrays = launch.arguments.iter().filter_map(Argument::array);
        arrays.all(|array: &Array| array.len <= MOST_SHOWN)
    })
}

/// Of a small case, a line for each argument that has a value.
pub fn inputs(case: &Case) -> String {
    let Some(launch) = case.launch().filter(|_| is_small(case)) else {
        return String::new();
    };
    let arguments =
        (launch.arguments.iter()).map(|one: &Argument| (&one.parameter.name, &one.value));
    let symbols = (launch.symbols.iter()).map(|(name, value): &(String, Value)| (name, value));
    let row = |(name, value): (&String, &Value)| Some((name.clone(), cells(value)?));
    rows(&Vec::from_iter(arguments.chain(symbols).filter_map(row)))
}

pub fn wrong_result(
    exercise: &Exercise,
    case: &Case,
    attempt: &Attempt,
    wrong: &Mismatch,
) -> Result<String> {
    let mut words: String = format!("error[wrong-result]: {wrong}");
    if wrong.len == 1 {
        return Ok(words);
    }
    words += &format!(
        "\n  wrong elements: {} of {}",
        grouped(wrong.differing),
        grouped(wrong.len)
    );
    let mut arguments = case
        .launch()
        .into_iter()
        .flat_map(|launch: &Launch| &launch.arguments);
    if let Some(argument) = arguments.find(|one: &&Argument| one.parameter.name == wrong.name)
        && let Some(found) = attempt
            .buffer(&wrong.name)
            .filter(|_| wrong.len <= MOST_SHOWN)
        && let Some(expected) = exercise.expected(case, argument)?
    {
        words += &rows(&[
            ("it is".into(), as_found(found)),
            ("should be".into(), texts(found.element, &expected)),
        ]);
    }
    Ok(words)
}

fn cells(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Scalar(element, bytes) => Some(texts(element, bytes)),
        Value::Array(array) if array.len > MOST_SHOWN => None,
        Value::Array(array) => Some(texts(array.element, &array.to_bytes()?)),
        Value::Struct(fields) => Some(fields.iter().filter_map(cells).flatten().collect()),
    }
}

fn texts(element: &Element, bytes: &[u8]) -> Vec<String> {
    bytes.chunks(element.bytes).map(element.to_text).collect()
}

/// What nothing has written shows as `?`.
fn as_found(found: &Contents) -> Vec<String> {
    let cell = |(index, text): (usize, String)| {
        if found.is_unwritten(index) {
            "?".into()
        } else {
            text
        }
    };
    (texts(found.element, &found.bytes)
        .into_iter()
        .enumerate()
        .map(cell))
    .collect()
}

/// Named lists of numbers, in columns.
fn rows(lists: &[(String, Vec<String>)]) -> String {
    let names = lists
        .iter()
        .map(|(name, _): &(String, Vec<String>)| name.len());
    let all = lists
        .iter()
        .flat_map(|(_, cells): &(String, Vec<String>)| cells);
    let (margin, width): (usize, usize) = (
        names.max().unwrap_or(0),
        all.map(String::len).max().unwrap_or(0),
    );
    let mut text: String = String::new();
    for (name, cells) in lists {
        let mut label: &str = name;
        for row in cells.chunks(if width > 6 { IN_A_ROW / 2 } else { IN_A_ROW }) {
            text += &format!("\n    {label:<margin$} ");
            text.extend(row.iter().map(|cell: &String| format!(" {cell:>width$}")));
            label = "";
        }
    }
    text
}

/// `who` is the kernel or the program.
pub fn printed(who: &str, case: &Case, text: &str) -> Option<String> {
    let shorten = |line: &str| one_line(&String::from_iter(line.chars().take(LONGEST_LINE)));
    let mut lines = text
        .lines()
        .map(|line: &str| format!("\n    {}", shorten(line)));
    let first: String = lines.by_ref().take(MOST_PRINTED_LINES).collect();
    let rest: String = match lines.count() {
        0 => String::new(),
        more => format!("\n    … and {}", counted(more as u64, "more line")),
    };
    (!first.is_empty()).then(|| format!("With {}, the {who} printed:{first}{rest}", case.title))
}
