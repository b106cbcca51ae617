//! The profiler's counts against those that ncu measured.

use warpwise_conformance::counters::{Measurements, Pattern, patterns};
use warpwise_conformance::{Bench, Store};
use warpwise_emulator::{AccessKind, Counters, LineProfile, Tools};

/// The costs of the pattern's load and of its store, which are on lines of their own.
fn profile(bench: &Bench, pattern: &Pattern) -> [Counters; 2] {
    bench.gpu.driver().use_tools(Tools {
        profile: true,
        ..Tools::default()
    });
    pattern.launch(bench).unwrap();
    let lines = bench
        .gpu
        .driver()
        .take_observations()
        .profile
        .unwrap()
        .lines;
    [AccessKind::Load, AccessKind::Store].map(|kind| {
        let has_access =
            |line: &&LineProfile| line.samples.iter().any(|sample| sample.kind == kind);
        lines.iter().find(has_access).unwrap().counters
    })
}

#[test]
fn sectors_and_bank_conflicts_are_those_of_ncu() {
    let bench = Bench::emulator().unwrap();
    let measurements: Measurements = Store::committed().read("counters").unwrap();
    let patterns = patterns();
    assert_eq!(patterns.len(), measurements.patterns.len(), "measure again");
    let mut failures = Vec::new();
    for (pattern, ncu) in patterns.iter().zip(measurements.patterns) {
        let name = &pattern.name;
        assert_eq!(
            pattern.fingerprint(),
            ncu.fingerprint,
            "{name} has changed: measure again"
        );
        let [load, store] = profile(&bench, pattern);
        let sectors = [load.global_load_sectors, store.global_store_sectors];
        let conflicts = [load.shared_bank_conflicts, store.shared_bank_conflicts];
        let (ours, theirs) = ((sectors, conflicts), (ncu.sectors, ncu.conflicts));
        if ours != theirs {
            failures.push(format!("{name}: {ours:?}, where ncu has {theirs:?}"));
        }
    }
    assert!(
        failures.is_empty(),
        "sectors and conflicts differ:\n{}",
        failures.join("\n")
    );
}
