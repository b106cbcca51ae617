//! The checker finds what is broken, and nothing else, and its page tells the truth.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fs};

use warpwise_harness::files::Language;
use warpwise_mutants::mutant::{self, Mutant, UNCHANGED};
use warpwise_mutants::on_all_cores;
use warpwise_mutants::operators::{self, LOWER_BOUND};
use warpwise_mutants::record::{self, Record, Row, operator_of};
use warpwise_mutants::subject::{self, Way};
use warpwise_tutor::root;

#[test]
fn a_sample_of_the_mutants_is_found() {
    let mut subjects = subject::committed_lessons();
    let quick = ["dot/", "histogram/shared/", "reduce/"];
    subjects.retain(|one| quick.iter().any(|start| one.name.starts_with(start)));
    let mut sample = mutant::sample(&subjects).unwrap();
    sample.sort_by_key(|one| one.digest);
    for operator in operators::ALL.map(|one| one.name) {
        let is_its = |one: &&Mutant| one.operator == operator;
        let some: Vec<_> = sample.iter().filter(is_its).take(12).collect();
        let found = AtomicUsize::new(0);
        let emulate = |one: &&Mutant| {
            let mut row = Row::default();
            row.emulate(one)?;
            found.fetch_add(row.has_finding().into(), Relaxed);
            let is_unset_in_rust = operator == "skip-init" && one.subject.name.ends_with("/rust");
            let may_be_missed = operator.ends_with("-bound") || is_unset_in_rust;
            let is_missed = row.is_really_wrong() && !row.has_finding();
            assert!(may_be_missed || !is_missed, "{}", one.name());
            Ok(())
        };
        on_all_cores(&some, emulate).unwrap();
        assert!(
            found.into_inner() > 0 || operator == LOWER_BOUND,
            "{operator}"
        );
    }
}

#[test]
fn the_page_shows_what_is_recorded() {
    let record = Record::read(&root().join(record::FILE)).unwrap();
    let page = fs::read_to_string(root().join("docs/check-measured.md")).unwrap();
    for text in [&record.table(), &record.machine] {
        assert!(page.contains(text), "the page lacks:\n{text}");
    }
    for (name, row) in &record.rows {
        assert!(!row.check.is_empty(), "{name} has not been checked");
        if operator_of(name) == UNCHANGED {
            let fields = [&row.emulator, &row.gpu, &row.check];
            assert_eq!(fields, ["right", "right", "-"], "{name}");
            assert!(!row.is_reported(), "{name}");
        } else if row.is_really_wrong() {
            assert!(!row.sanitizer.is_empty(), "{name} has not been sanitized");
        } else {
            assert_eq!(row.gpu, "right", "{name}");
        }
    }
}

#[test]
#[ignore = "`cargo xtask false-alarms` makes the builds, and runs it"]
fn no_false_alarm_at_any_size() {
    assert_no_false_alarm(Way::Check);
}

#[test]
#[ignore = "`cargo xtask false-alarms --quick` makes the builds, and runs it"]
fn no_false_alarm_at_a_small_size() {
    assert_no_false_alarm(Way::QuickCheck);
}

fn assert_no_false_alarm(way: Way) {
    let mut subjects = subject::committed_lessons();
    let committed = subjects.len();
    let builds = env::var_os("WARPWISE_BUILDS").map(fs::read_dir).unwrap();
    for build in builds.unwrap() {
        let folder: PathBuf = build.unwrap().path();
        let read = |lesson: &str| fs::read_to_string(folder.join(format!("{lesson}.ptx"))).ok();
        for mut subject in subject::lessons(Language::C, read) {
            subject.name += &format!(" from {}", folder.display());
            subjects.push(subject);
        }
    }
    assert!(subjects.len() > committed);
    let alarms = Mutex::new(Vec::new());
    let check = |one: &subject::Subject| {
        let alarm = match one.run(&one.ptx, way) {
            Ok(run) if run.is_wrong => Some("a wrong result".into()),
            Ok(run) => run.findings.first().map(ToString::to_string),
            Err(error) => Some(format!("{error:#}")),
        };
        let named = alarm.map(|alarm| format!("{}: {alarm}", one.name));
        alarms.lock().unwrap().extend(named);
        Ok(())
    };
    on_all_cores(&subjects, check).unwrap();
    let alarms = alarms.into_inner().unwrap();
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
}
