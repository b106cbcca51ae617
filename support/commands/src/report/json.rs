//! Reports as JSON. Programs rely on these fields: add to them, but never rename or remove one.

use serde_json::{Value, json};
use warpwise_emulator::{
    Counters, Finding, HostLabel, Label, LineProfile, Location, Profile, SourceLine,
};

use warpwise_harness::device::Device;
use warpwise_harness::lab::{Report, Row};

pub fn document(reports: &[Report], device: &Device) -> Value {
    let (mut files, mut results, mut notes, mut failures) = (vec![], vec![], vec![], vec![]);
    for report in reports {
        let about_lesson = |text| json!({ "lesson": report.lesson, "message": text });
        files.extend(report.files.iter().map(|path| path.to_string_lossy()));
        results.extend(report.rows.iter().map(|row| result(report.lesson, row)));
        notes.extend(report.notes.iter().map(about_lesson));
        failures.extend(report.failure.iter().map(about_lesson));
    }
    json!({ "device": device.name, "files": files, "results": results, "notes": notes, "failures": failures })
}

/// The document as a file that reads and compares well.
pub fn one_result_a_line(document: &Value) -> String {
    document
        .to_string()
        .replace("{\"broken_on_purpose\"", "\n{\"broken_on_purpose\"")
        + "\n"
}

fn result(lesson: &str, row: &Row) -> Value {
    let verdict = row.outcome.verdict();
    let is_right = verdict.map_or(row.outcome.skipped().is_some(), |verdict| verdict.ok);
    let mut result = json!({
        "lesson": lesson,
        "variant": row.variant,
        "language": row.language,
        "case": row.case,
        "size": row.size,
        "ok": is_right && row.findings.is_empty(),
        "value": verdict.map(|verdict| &verdict.value),
        "micros": row.micros(),
        "skipped": row.outcome.skipped(),
        "broken_on_purpose": row.broken_on_purpose,
        "findings": row.findings.iter().map(finding).collect::<Vec<_>>(),
        "notes": row.notes.iter().map(finding).collect::<Vec<_>>(),
        "counters": totals(row.profile.as_ref()),
    });
    if row.samples.len() > 1 {
        result["spread_micros"] = row.spread().into();
    }
    if let Some(profile) = &row.profile {
        result["lines"] = lines(profile);
    }
    result
}

pub fn finding(finding: &Finding) -> Value {
    let access = |label: &Label| {
        let (thread, action) = (label.thread, &label.action);
        let who = json!({ "block": thread.block, "thread": thread.index, "action": action });
        located(who, &label.location)
    };
    let call = |label: &HostLabel| {
        let source: Option<&SourceLine> = label.source.as_ref();
        json!({
            "function": Some(label.function).filter(|name: &&str| !name.is_empty()),
            "action": label.action,
            "file": source.map(|source: &SourceLine| &*source.file),
            "line": source.map(|source: &SourceLine| source.line),
        })
    };
    let element = finding.element.as_ref();
    json!({
        "kind": finding.kind.name(),
        "message": finding.to_string(),
        "threads": finding.labels.iter().map(access).collect::<Vec<_>>(),
        "host": finding.host.iter().map(call).collect::<Vec<Value>>(),
        "buffer": element.map(|element| &element.buffer),
        "index": element.map(|element| element.index),
        "repeats": finding.repeats,
        "cure": finding.cure,
    })
}

/// The totals, or an empty object where nothing was counted.
pub fn totals(profile: Option<&Profile>) -> Value {
    profile.map_or(json!({}), |profile: &Profile| {
        let mut totals: Value = counters(&profile.totals);
        totals["longest_chain"] = profile.totals.longest_chain.into();
        totals
    })
}

pub fn lines(profile: &Profile) -> Value {
    let line = |line: &LineProfile| {
        located(
            json!({ "counters": counters(&line.counters) }),
            &line.location,
        )
    };
    profile.lines.iter().map(line).collect()
}

fn counters(counters: &Counters) -> Value {
    json!({
        "warp_instructions": counters.warp_instructions,
        "active_lanes": counters.active_lanes,
        "divergent_branches": counters.divergent_branches,
        "global_load_sectors": counters.global_load_sectors,
        "fewest_load_sectors": counters.fewest_load_sectors,
        "global_store_sectors": counters.global_store_sectors,
        "fewest_store_sectors": counters.fewest_store_sectors,
        "shared_bank_conflicts": counters.shared_bank_conflicts,
        "atomic_collisions": counters.atomic_collisions,
        "global_sectors": counters.global_sectors,
    })
}

fn located(mut object: Value, location: &Location) -> Value {
    let source = location.source.as_ref();
    object["file"] = source.map(|source| &*source.file).into();
    object["line"] = source.map(|source| source.line).into();
    object["ptx_line"] = location.ptx_line.into();
    object
}
