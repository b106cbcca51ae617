//! A class's grades as a table, as CSV and as JSON.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use csv::Writer;
use serde_json::{Value, json};
use warpwise_words::one_line;

use crate::commands::in_json;
use crate::goal::{COUNTERS, Counter};
use crate::set::{Exercise, Language};
use crate::verdict::{Status, Verdict};

pub struct Grades<'a> {
    pub exercises: Vec<&'a Exercise>,
    pub rows: Vec<Row<'a>>,
    pub notes: Vec<String>,
}

pub struct Row<'a> {
    pub name: String,
    pub cells: Vec<Cell<'a>>,
    pub notes: Vec<String>,
}

pub struct Cell<'a> {
    pub exercise: &'a Exercise,
    /// One for each language that was started, and never none. The one that counts is first.
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub language: Language,
    pub file: Option<String>,
    pub verdict: Verdict,
}

impl Cell<'_> {
    fn status(&self) -> Status {
        self.marks[0].verdict.status
    }

    fn sign(&self) -> char {
        match self.status() {
            Status::Done => '+',
            Status::NotStarted => '.',
            Status::MissedGoal => 'g',
            Status::WrongResult => 'w',
            Status::Finding(_) => 'f',
            Status::CompileError | Status::WrongSignature => 'c',
            Status::OutsideFile => 'o',
            Status::NotJudged => '?',
        }
    }
}

const KEY: &str = "+ done   . not started   g missed a goal   w wrong result   f a finding, such as a race or a hang\n\
                   c does not compile or launch   o includes a file from outside   ? not judged";

impl Row<'_> {
    fn done(&self) -> usize {
        (self
            .cells
            .iter()
            .filter(|cell: &&Cell| cell.status() == Status::Done))
        .count()
    }

    fn marks(&self) -> impl Iterator<Item = (&Exercise, &Mark)> {
        (self.cells.iter())
            .flat_map(|cell: &Cell| cell.marks.iter().map(|mark: &Mark| (cell.exercise, mark)))
    }
}

impl Grades<'_> {
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let files: [(&str, Vec<u8>); 4] = [
            ("grades.txt", self.table().into()),
            ("grades.csv", as_csv(self.by_student())?),
            ("answers.csv", as_csv(self.by_answer())?),
            ("grades.json", format!("{}\n", self.json()).into()),
        ];
        let write = |(name, bytes): (&str, Vec<u8>)| {
            let file: PathBuf = folder.join(name);
            fs::write(&file, bytes).with_context(|| format!("cannot write {}", file.display()))?;
            Ok(file)
        };
        files.into_iter().map(write).collect()
    }

    /// The name comes last, where no length or script can spoil the columns.
    pub fn table(&self) -> String {
        let numbers: Vec<String> = (self.exercises.iter())
            .map(|one: &&Exercise| one.number.to_string())
            .collect();
        let mut text: String = format!("{}  done  student\n", numbers.join(" "));
        for row in &self.rows {
            let sign =
                |(cell, number): (&Cell, &String)| format!("{:>1$}", cell.sign(), number.len());
            let signs: String = Vec::from_iter(row.cells.iter().zip(&numbers).map(sign)).join(" ");
            text += &format!("{signs}  {:>4}  {}\n", row.done(), one_line(&row.name));
        }
        text += &format!("\nThe columns are the exercises' numbers.\n{KEY}\n");
        text.extend(
            self.notes
                .iter()
                .map(|note: &String| format!("note: {note}\n")),
        );
        for row in &self.rows {
            let name: String = one_line(&row.name);
            text.extend(
                row.notes
                    .iter()
                    .map(|note: &String| format!("note: {name}: {note}\n")),
            );
        }
        text
    }

    /// Programs rely on these fields: add to them, but never rename or remove one.
    pub fn json(&self) -> Value {
        let entry = |(exercise, mark): (&Exercise, &Mark)| {
            in_json(exercise, mark.language, mark.file.as_deref(), &mark.verdict)
        };
        let student = |row: &Row| {
            let exercises: Vec<Value> = row.marks().map(entry).collect();
            json!({ "name": row.name, "done": row.done(), "exercises": exercises, "notes": row.notes })
        };
        json!({ "students": Vec::from_iter(self.rows.iter().map(student)), "notes": self.notes })
    }

    fn by_student(&self) -> Vec<Vec<String>> {
        let names = self.exercises.iter().map(|one: &&Exercise| &*one.name);
        let headings = ["student", "done"]
            .into_iter()
            .chain(names)
            .chain(["notes"]);
        let line = |row: &Row| {
            let mut line: Vec<String> = vec![as_text(&row.name), row.done().to_string()];
            line.extend(
                row.cells
                    .iter()
                    .map(|cell: &Cell| cell.status().name().to_owned()),
            );
            line.push(as_text(&row.notes.join(". ")));
            line
        };
        let headings: Vec<String> = headings.map(String::from).collect();
        [headings]
            .into_iter()
            .chain(self.rows.iter().map(line))
            .collect()
    }

    fn by_answer(&self) -> Vec<Vec<String>> {
        let keys = COUNTERS.iter().map(|counter: &Counter| counter.key);
        let headings = [
            "student", "number", "exercise", "language", "file", "status",
        ]
        .into_iter()
        .chain(keys);
        let mut lines: Vec<Vec<String>> = vec![headings.map(String::from).collect()];
        for row in &self.rows {
            for (
                exercise,
                Mark {
                    language,
                    file,
                    verdict,
                },
            ) in row.marks()
            {
                let mut line: Vec<String> = vec![
                    as_text(&row.name),
                    exercise.number.to_string(),
                    exercise.name.clone(),
                    language.name().into(),
                    as_text(file.as_deref().unwrap_or_default()),
                    verdict.status.name().into(),
                ];
                let count = |counter: &Counter| {
                    Some(verdict.counters.as_ref()?.get(counter.key)?.to_string())
                };
                line.extend(COUNTERS.iter().map(count).map(Option::unwrap_or_default));
                lines.push(line);
            }
        }
        lines
    }
}

/// A spreadsheet would make a formula of `=A1`, a number of `007`, a date of `Mar 3` and a truth of
/// `true`. With an apostrophe before it, each stays text.
fn as_text(text: &str) -> String {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let text: String = one_line(text);
    let lower: &str = &text.to_lowercase();
    let words: Vec<&str> = (lower.split(|c: char| !c.is_alphabetic()))
        .filter(|word: &&str| !word.is_empty())
        .collect();
    let is_month = |word: &str| {
        word.len() >= 3 && MONTHS.split(' ').any(|month: &str| month.starts_with(word))
    };
    let is_date: bool = matches!(words[..], [word] if is_month(word))
        && lower.contains(|c: char| c.is_ascii_digit());
    let starts_oddly: bool = text.starts_with(|c: char| !c.is_alphabetic() && c != '/');
    match starts_oddly || is_date || ["true", "false"].contains(&lower.trim()) {
        true => format!("'{text}"),
        false => text,
    }
}

/// Without the byte-order mark, Excel would misread every accent. Where a spreadsheet parts cells
/// at semicolons, only the quotes keep a name in one piece.
fn as_csv(lines: Vec<Vec<String>>) -> Result<Vec<u8>> {
    let mut writer: Writer<Vec<u8>> = (csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric))
    .from_writer("\u{feff}".into());
    lines
        .iter()
        .try_for_each(|line: &Vec<String>| writer.write_record(line))?;
    Ok(writer.into_inner()?)
}
