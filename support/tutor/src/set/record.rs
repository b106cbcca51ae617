//! `expected.txt`: the results that an exercise's solutions agree on, where its cases spell out none.
//!
//! With it, a verdict needs no solution, so a teacher can keep those back.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use crc32fast::Hasher;
use warpwise_harness::input::read_text;
use warpwise_values::{Array, Value};

use super::{Argument, Launch};
use crate::shown;

const FILE: &str = "expected.txt";
const MOST_BYTES: usize = 256 << 20;
const HEADING: &str =
    "# Written by `cargo xtask prove --record`: a case's checksum, an output, and its values.\n";

/// By the checksum of a case, so that one which has changed finds nothing, and the output's name.
#[derive(Default)]
pub struct Record(BTreeMap<(String, String), Array>);

impl Record {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let (file, mut record): (PathBuf, Self) = (folder.join(FILE), Self::default());
        if !file.exists() {
            return Ok(record);
        }
        for (number, line) in (1..).zip(read_text(&file, MOST_BYTES)?.lines()) {
            let place = || format!("{}:{number}", shown(&file));
            match Vec::from_iter(line.split_whitespace())[..] {
                [] | ["#", ..] => {}
                [sum, name, text]
                    if let Value::Array(array) = text.parse().with_context(place)? =>
                {
                    record.0.insert((sum.into(), name.into()), array);
                }
                _ => bail!("{}: expected a checksum, a name and a buffer", place()),
            }
        }
        Ok(record)
    }

    pub fn get(&self, launch: &Launch, output: &Argument) -> Option<&Array> {
        let (found, given): (&Array, &Array) = (self.0.get(&key(launch, output))?, output.array()?);
        ((found.element.name, found.len) == (given.element.name, given.len)).then_some(found)
    }

    pub fn set(&mut self, launch: &Launch, output: &Argument, values: Array) {
        self.0.insert(key(launch, output), values);
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let (file, mut text): (PathBuf, String) = (folder.join(FILE), HEADING.to_owned());
        if self.0.is_empty() && !file.exists() {
            return Ok(());
        }
        for ((sum, name), array) in &self.0 {
            let bytes: Vec<u8> = array.to_bytes().unwrap_or_default();
            let values = bytes.chunks(array.element.bytes).map(array.element.to_text);
            let values: String = Vec::from_iter(values).join(",");
            text += &format!("{sum} {name} {}[]={values}\n", array.element.name);
        }
        fs::write(&file, text).with_context(|| format!("cannot write {}", shown(&file)))
    }
}

/// Teachers keep their records, so what goes into this may never change.
fn key(launch: &Launch, output: &Argument) -> (String, String) {
    let mut sum: Hasher = Hasher::new();
    for side in launch.grid.iter().chain(&launch.block) {
        sum.update(&side.to_le_bytes());
    }
    let arguments = launch.arguments.iter().map(|one: &Argument| &one.value);
    let symbols = (launch.symbols.iter()).map(|(_, value): &(String, Value)| value);
    (arguments.chain(symbols)).for_each(|value: &Value| add(&mut sum, value));
    (
        format!("{:08x}", sum.finalize()),
        output.parameter.name.clone(),
    )
}

fn add(sum: &mut Hasher, value: &Value) {
    match value {
        Value::Scalar(_, bytes) => sum.update(bytes),
        Value::Struct(fields) => fields.iter().for_each(|field: &Value| add(sum, field)),
        Value::Array(array) => {
            sum.update(
                format!("{}[{}]+{}", array.element.name, array.len, array.offset).as_bytes(),
            );
            sum.update(&array.to_bytes().unwrap_or_default());
        }
    }
}
