//! From a `[[case]]` as it is written to a `Case`.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};
use toml::Spanned;
use warpwise_values::{Array, Inputs, Tolerance, Value};
use warpwise_words::{counted, grouped, one_line};

use super::written::{Limit, Margin, Sides, Table, Written};
use super::{Argument, Case, Launch, Parameter, Role, Run};
use crate::goal::{Bound, COUNTERS, Counter, Goal};
use crate::set::document::{Document, MOST_BYTES};

const MAX_THREADS: u64 = 1024;

pub struct Reader<'a> {
    folder: &'a Path,
    document: &'a Document,
    parameters: Vec<&'a Parameter>,
}

impl<'a> Reader<'a> {
    pub fn new(
        folder: &'a Path,
        document: &'a Document,
        declared: &'a [Spanned<Parameter>],
    ) -> Result<Self> {
        let mut parameters: Vec<&Parameter> = Vec::new();
        for one in declared {
            let name: &str = &one.get_ref().name;
            let is_word: bool = name.chars().all(|c: char| c.is_alphanumeric() || c == '_');
            let is_new: bool = parameters
                .iter()
                .all(|other: &&Parameter| other.name != name);
            let cause: String = format!("{name:?} is no name, or is another parameter's");
            ensure!(
                is_word && is_new && !name.is_empty(),
                document.at(one, cause)
            );
            parameters.push(one.get_ref());
        }
        Ok(Self {
            folder,
            document,
            parameters,
        })
    }

    pub fn program(&self, case: &Spanned<Written>) -> Result<Case> {
        let written: &Written = case.get_ref();
        let tables: [&Table; 3] = [&written.given, &written.symbols, &written.expect];
        let is_launch: bool = tables.iter().any(|table: &&Table| !table.is_empty())
            || (written.grid.is_some() || written.block.is_some() || written.shared.is_some())
            || (written.tolerance.is_some() || !self.parameters.is_empty());
        let only: &str = "a program has no `parameters`, and its case only `title`, `arguments`, `prints` and `goals`";
        self.require(!is_launch, case, only)?;
        let prints: Vec<String> = written.prints.clone().unwrap_or_default();
        self.require(!prints.is_empty(), case, "`prints` is missing or empty")?;
        let arguments: Vec<String> = written.arguments.clone().unwrap_or_default();
        let title: String = written.title.clone().unwrap_or(match &arguments[..] {
            [] => "no arguments".to_owned(),
            all => format!("the arguments `{}`", all.join(" ")),
        });
        self.case(case, &title, Run::Program { arguments, prints })
    }

    pub fn kernel(&self, case: &Spanned<Written>) -> Result<Case> {
        let written: &Written = case.get_ref();
        let is_program: bool = written.arguments.is_some() || written.prints.is_some();
        self.require(
            !is_program,
            case,
            r#"`arguments` and `prints` are for kind = "program""#,
        )?;
        for (name, place) in written.given.iter().chain(&written.expect) {
            let is_known: bool = self
                .parameters
                .iter()
                .any(|one: &&Parameter| one.name == *name);
            self.require(is_known, place, format!("`parameters` has no `{name}`"))?;
        }
        let symbol =
            |(name, text): (&String, &Spanned<String>)| Ok((name.clone(), self.value(text)?));
        let argument = |parameter: &&Parameter| self.argument(parameter, case);
        let launch: Launch = Launch {
            grid: self.sides(&written.grid, "grid", case)?,
            block: self.sides(&written.block, "block", case)?,
            shared_bytes: written.shared.unwrap_or(0),
            arguments: self
                .parameters
                .iter()
                .map(argument)
                .collect::<Result<_>>()?,
            symbols: written.symbols.iter().map(symbol).collect::<Result<_>>()?,
            tolerance: self.tolerance(&written.tolerance)?,
        };
        let first: Option<&Array> = launch.arguments.iter().find_map(Argument::array);
        let input: String = written.title.clone().unwrap_or(match first {
            Some(Array { shape, .. }) if shape.len() == 2 => {
                format!("{}x{} elements", shape[1], shape[0])
            }
            Some(array) => counted(array.len as u64, "element"),
            None => "no buffers".to_owned(),
        });
        self.case(
            case,
            &format!("{input}, in {}", launch.shape()),
            Run::Kernel(launch),
        )
    }

    fn case(&self, case: &Spanned<Written>, title: &str, run: Run) -> Result<Case> {
        let mut limits: Vec<(&String, &Spanned<Limit>)> = case.get_ref().goals.iter().collect();
        limits.sort_by_key(|(_, limit): &(&String, &Spanned<Limit>)| limit.span().start);
        let mut goals: Vec<Goal> = Vec::new();
        for (key, limit) in limits {
            let found: Option<&Counter> = COUNTERS.iter().find(|one: &&Counter| one.key == key);
            let counter: &Counter = found.with_context(|| {
                let keys: Vec<&str> = COUNTERS.iter().map(|one: &Counter| one.key).collect();
                (self.document).at(limit, format!("`{key}` is none of {}", keys.join(", ")))
            })?;
            let (least, most): (Option<u64>, Option<u64>) = match *limit.get_ref() {
                Limit::AtMost(most) => (None, Some(most)),
                Limit::Between { at_least, at_most } => (at_least, at_most),
            };
            let is_sound: bool = least.or(most).is_some() && (most.is_none() || least <= most);
            self.require(
                is_sound,
                limit,
                "a goal needs a bound, and `at_least` cannot be above `at_most`",
            )?;
            let bounds: [Option<Bound>; 2] = [least.map(Bound::AtLeast), most.map(Bound::AtMost)];
            goals.extend(
                bounds
                    .into_iter()
                    .flatten()
                    .map(|bound: Bound| Goal { counter, bound }),
            );
        }
        Ok(Case {
            title: one_line(title),
            place: self.document.at(case, ""),
            goals,
            run,
        })
    }

    fn argument(&self, parameter: &Parameter, case: &Spanned<Written>) -> Result<Argument> {
        let (name, written): (&str, &Written) = (&parameter.name, case.get_ref());
        let text: &Spanned<String> = (written.given.get(name))
            .with_context(|| self.document.at(case, format!("`given` lacks `{name}`")))?;
        let value: Value = self.value(text)?;
        let is_fitting: bool = match &value {
            Value::Array(array) => !parameter.slice || array.offset == 0,
            _ => !parameter.slice && parameter.role == Role::Input && value.array_bytes() == 0,
        };
        let cause: String = format!(
            "`{name}` does not fit its parameter: an output or a slice is a buffer, a slice takes no +N, and a struct holds no buffer"
        );
        self.require(is_fitting, text, cause)?;

        let mut expected: Option<Array> = None;
        if let Some(text) = written.expect.get(name) {
            self.require(
                parameter.role.is_output(),
                text,
                format!("`{name}` is no output"),
            )?;
            expected = match (self.value(text)?, &value) {
                (Value::Array(wanted), Value::Array(given))
                    if (wanted.element.name, wanted.len) == (given.element.name, given.len) =>
                {
                    wanted.to_bytes().map(|_| wanted)
                }
                _ => None,
            };
            let cause: String =
                format!("`{name}` needs values, of the type and length that it is given");
            self.require(expected.is_some(), text, cause)?;
        }
        Ok(Argument {
            parameter: parameter.clone(),
            value,
            expected,
        })
    }

    fn value(&self, text: &Spanned<String>) -> Result<Value> {
        let mut inputs: Inputs = Inputs {
            folder: self.folder.to_owned(),
            ..Inputs::default()
        };
        let value: Value = Value::parse(text.get_ref().as_ref(), &mut inputs)
            .map_err(|cause: Error| anyhow!(self.document.at(text, format!("{cause:#}"))))?;
        let cause: String = format!("it is past the limit of {} bytes", grouped(MOST_BYTES));
        self.require(value.array_bytes() <= MOST_BYTES as u128, text, cause)?;
        Ok(value)
    }

    fn sides(
        &self,
        sides: &Option<Spanned<Sides>>,
        key: &str,
        case: &Spanned<Written>,
    ) -> Result<[u32; 3]> {
        let sides: &Spanned<Sides> = (sides.as_ref())
            .with_context(|| self.document.at(case, format!("`{key}` is missing")))?;
        let all: &[u32] = match sides.get_ref() {
            Sides::One(x) => &[*x],
            Sides::Several(all) => all,
        };
        let is_shape: bool = (1..=3).contains(&all.len()) && !all.contains(&0);
        self.require(
            is_shape,
            sides,
            format!("`{key}` has one to three sides, and none is 0"),
        )?;
        let count: u128 = all.iter().map(|&side: &u32| u128::from(side)).product();
        let cause: String = format!("a block has at most {} threads", grouped(MAX_THREADS));
        self.require(key != "block" || count <= MAX_THREADS.into(), sides, cause)?;
        Ok([0, 1, 2].map(|axis: usize| all.get(axis).copied().unwrap_or(1)))
    }

    fn tolerance(&self, margin: &Option<Spanned<Margin>>) -> Result<Tolerance> {
        let Some(margin) = margin else {
            return Ok(Tolerance::default());
        };
        let Margin { absolute, relative }: Margin = *margin.get_ref();
        let is_sound = |part: f64| part.is_finite() && part >= 0.0;
        self.require(
            is_sound(absolute) && is_sound(relative),
            margin,
            "a tolerance is finite, and not negative",
        )?;
        Ok(Tolerance { absolute, relative })
    }

    fn require<T>(&self, is_so: bool, place: &Spanned<T>, cause: impl Display) -> Result<()> {
        ensure!(is_so, self.document.at(place, cause));
        Ok(())
    }
}
