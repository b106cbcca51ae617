//! What came of each mutant, as it is committed, and the table that sums it up.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::mutant::{Mutant, UNCHANGED};
use crate::operators::{self, LOWER_BOUND};
use crate::subject::Way;

pub const FILE: &str = "docs/results/mutants.csv";
pub const NOTHING: &str = "-";
pub const TOOLS: [&str; 4] = ["synccheck", "memcheck", "initcheck", "racecheck"];
pub const FOUND: &str = "found";
pub const LATE: &str = "late";
const COLUMNS: &str = "mutant,emulator,gpu,check,sanitizer";

#[derive(Default)]
pub struct Record {
    /// The GPU and the sanitizer's version.
    pub machine: String,
    pub rows: BTreeMap<String, Row>,
}

/// A field is empty if that was not tried.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Of a plain run: `right`, `wrong`, `fault` or `hang`.
    pub emulator: String,
    pub gpu: String,
    /// The kind of the first finding, or `NOTHING`.
    pub check: String,
    /// Each tool that was tried, such as `racecheck:clean synccheck:late memcheck:found`.
    pub sanitizer: String,
}

impl Row {
    /// Fills in the emulator's two fields.
    pub fn emulate(&mut self, mutant: &Mutant) -> Result<()> {
        let ptx: String = mutant.ptx();
        let run = |way: Way| mutant.subject.run(&ptx, way).with_context(|| mutant.name());
        self.emulator = run(Way::Plain)?.result().into();
        self.check = match run(Way::Check)?.findings.first() {
            Some(finding) => finding.kind.name().into(),
            None => NOTHING.into(),
        };
        Ok(())
    }

    /// The checker has no say in this.
    pub fn is_really_wrong(&self) -> bool {
        let shows_it = |result: &str| ["wrong", "fault", "hang"].contains(&result);
        shows_it(&self.emulator) || shows_it(&self.gpu)
    }

    pub fn has_finding(&self) -> bool {
        !["", NOTHING].contains(&self.check.as_str())
    }

    pub fn is_reported(&self) -> bool {
        self.sanitizer.contains(FOUND)
    }

    fn has_timed_out(&self) -> bool {
        !self.is_reported() && self.sanitizer.contains(LATE)
    }

    fn awaits_a_tool(&self) -> bool {
        let is_new = |tool: &&str| !self.sanitizer.contains(tool);
        self.is_really_wrong() && !self.is_reported() && TOOLS.iter().any(is_new)
    }
}

pub fn operator_of(mutant: &str) -> &str {
    mutant.rsplit('/').nth(1).unwrap_or_default()
}

impl Record {
    pub fn read(file: &Path) -> Result<Self> {
        let text: String =
            fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
        let mut record: Self = Self::default();
        for line in text.lines().filter(|line: &&str| *line != COLUMNS) {
            if let Some(machine) = line.strip_prefix('#') {
                record.machine = machine.trim().into();
                continue;
            }
            let fields: Vec<String> = line.split(',').map(Into::into).collect();
            let Ok([name, emulator, gpu, check, sanitizer]) = <[String; 5]>::try_from(fields)
            else {
                bail!(
                    "{} has a line that is not `{COLUMNS}`: {line}",
                    file.display()
                );
            };
            let row: Row = Row {
                emulator,
                gpu,
                check,
                sanitizer,
            };
            record.rows.insert(name, row);
        }
        Ok(record)
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        let mut text: String = format!("# {}\n{COLUMNS}\n", self.machine);
        for (name, row) in &self.rows {
            let fields: [&str; 5] = [name, &row.emulator, &row.gpu, &row.check, &row.sanitizer];
            text += &(fields.join(",") + "\n");
        }
        fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
    }

    /// In Markdown.
    pub fn table(&self) -> String {
        let mut table: String = "| change | mutants | really wrong | found by `check` | \
             found by the sanitizer | the sanitizer timed out | not shown wrong, yet with a finding |\n\
             |---|--:|--:|--:|--:|--:|--:|\n"
            .into();
        for operator in &operators::ALL {
            table += &self.line(&format!("`{}`", operator.name), |one: &str| {
                one == operator.name
            });
        }
        table += &self.line("**all**", |one: &str| one != UNCHANGED);
        table += &self.line(&format!("all but `{LOWER_BOUND}`"), |one: &str| {
            ![UNCHANGED, LOWER_BOUND].contains(&one)
        });
        let waiting: usize = self.rows.values().filter(|row| row.awaits_a_tool()).count();
        if waiting > 0 {
            table += &format!(
                "\n**The sanitizer's figures are lower bounds.** Each mutant has been under the tool \
                 that suits its change,\nbut {waiting} that it did not report have not been under all the other three.\n"
            );
        }
        table
    }

    fn line(&self, title: &str, has_operator: impl Fn(&str) -> bool) -> String {
        let (wrong, others): (Vec<&Row>, Vec<&Row>) = (self.rows.iter())
            .filter_map(|(name, row)| has_operator(operator_of(name)).then_some(row))
            .partition(|row: &&Row| row.is_really_wrong());
        let count = |rows: &[&Row], counts: fn(&Row) -> bool| {
            rows.iter().filter(|row: &&&Row| counts(row)).count()
        };
        let share = |count: usize| {
            let percent: f64 = 100.0 * count as f64 / wrong.len().max(1) as f64;
            format!("{count} ({percent:.0}%)")
        };
        format!(
            "| {title} | {} | {} | {} | {} | {} | {} |\n",
            wrong.len() + others.len(),
            wrong.len(),
            share(count(&wrong, Row::has_finding)),
            share(count(&wrong, Row::is_reported)),
            count(&wrong, Row::has_timed_out),
            count(&others, Row::has_finding),
        )
    }
}
