//! Remembers which texts have passed, so that finding the next exercise need not compile them all.
//!
//! This is only a cache in the build folder. An entry counts for one exact text, one state of the
//! exercise, one build of the tutor and one kernel toolchain; losing it costs nothing but time.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::SystemTime;
use std::{env, fs};

use serde_json::{Map, Value, json};

use crate::answer::Answer;
use crate::root;
use crate::verdict::{Status, Verdict};

pub fn record(answer: &Answer, verdict: &Verdict) {
    let Some(entry) = entry(answer) else {
        return;
    };
    if verdict.is_done() && verdict.rests_on_one_file {
        _ = entry.parent().map(fs::create_dir_all);
        _ = fs::write(
            entry,
            json!([verdict.message, verdict.counters]).to_string(),
        );
    } else {
        _ = fs::remove_file(entry);
    }
}

pub fn recall(answer: &Answer) -> Option<Verdict> {
    let (message, counters): (String, Option<Map<String, Value>>) =
        serde_json::from_slice(&fs::read(entry(answer)?).ok()?).ok()?;
    Some(Verdict {
        counters,
        ..Status::Done.because(message)
    })
}

fn entry(answer: &Answer) -> Option<PathBuf> {
    if answer.refusal.is_some() {
        return None;
    }
    let tutor: PathBuf = env::current_exe().ok()?;
    let mut dates: BTreeMap<PathBuf, SystemTime> = BTreeMap::new();
    let of_exercise = fs::read_dir(&answer.exercise.folder).ok()?.flatten();
    for file in (of_exercise.map(|entry: fs::DirEntry| entry.path())).chain([tutor.clone()]) {
        dates.insert(file.clone(), fs::metadata(file).ok()?.modified().ok()?);
    }
    let toolchain: Vec<u8> = fs::read(root().join("ptx/sources.txt")).ok()?;
    let mut hasher: DefaultHasher = DefaultHasher::new();
    (&answer.text, &answer.file, dates, toolchain).hash(&mut hasher);
    let name: String = format!("{}-{:016x}", answer.exercise.name, hasher.finish());
    Some(tutor.with_file_name("passes").join(name))
}
