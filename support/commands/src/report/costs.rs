//! What `profile` prints.

use std::cmp::Reverse;

use warpwise_emulator::{Counters, LineProfile, Profile};

use super::{columns, counted, figures, grouped, one_line, text};
use crate::sources::Sources;
use warpwise_harness::lab::{Outcome, Report, Row};

const LINES_A_VARIANT: usize = 2;
const LINES_A_KERNEL: usize = 5;
const LONGEST_CODE: usize = 84;

const HEADINGS: [&str; 9] = [
    "warp\ninstructions",
    "longest\nchain",
    "active\nlanes",
    "divergent\nbranches",
    "sectors\nread",
    "sectors\nwritten",
    "all\nsectors",
    "bank\nconflicts",
    "atomic\ncollisions",
];

pub fn lesson(report: &Report, sources: Sources) -> String {
    let mut text = text::heading(report) + "\n";
    let largest = report.largest_profiles();
    if largest.is_empty() {
        text += "  No kernel ran, so there is nothing to count.\n";
    } else {
        text += &format!("{}\n\n  The costliest lines\n", ladder(&report.rows));
    }
    for (row, profile) in largest {
        text += &format!("  {} in {}\n", row.variant, row.language);
        text += &costliest_lines(profile, sources, LINES_A_VARIANT);
    }
    for row in &report.rows {
        let remark = match &row.outcome {
            Outcome::Skipped(reason) => format!("was skipped: {reason}"),
            Outcome::Checked(verdict) if row.is_wrong() => format!("is WRONG: {}", verdict.shown),
            _ => continue,
        };
        text += &format!("  {} in {} {remark}\n", row.variant, row.language);
    }
    text + &text::written(&report.files)
}

/// The profile of a single launch.
pub fn kernel(profile: &Profile, sources: Sources) -> String {
    let table = figures([HEADINGS.map(String::from), cells(&profile.totals)], 0);
    let lines = costliest_lines(profile, sources, LINES_A_KERNEL);
    format!("{table}\n\n  The costliest lines\n{lines}")
}

pub fn legend() -> String {
    let terms = [
        [
            "warp instructions",
            "PTX instructions, each counted once for a warp's 32 lanes",
        ],
        [
            "longest chain",
            "the most instructions that one warp runs, or waits for at barriers",
        ],
        ["active lanes", "the share of a warp's lanes that took part"],
        [
            "divergent branches",
            "a warp's lanes went both ways, and so took turns",
        ],
        [
            "sectors",
            "32-byte pieces of global memory; 8.0x is 8 times the fewest possible",
        ],
        [
            "all sectors",
            "those read, those written, and those of atomics",
        ],
        [
            "bank conflicts",
            "extra passes over shared memory, for lanes that want the same bank",
        ],
        [
            "atomic collisions",
            "lanes that waited for another lane's atomic on the same address",
        ],
    ];
    let caution = "These are the emulator's counts of work. They are not times.";
    format!("How to read this\n{}\n{caution}", columns(terms))
}

/// The totals of every trial. A case or a variant is named only where it changes.
fn ladder(rows: &[Row]) -> String {
    let names = ["\ncase", "\nvariant", ""].into_iter().chain(HEADINGS);
    let mut table = vec![names.map(String::from).collect::<Vec<_>>()];
    let mut above: Option<&Row> = None;
    for row in rows {
        let Some(profile) = &row.profile else {
            continue;
        };
        let same_case = above.filter(|above| (&above.case, above.size) == (&row.case, row.size));
        let case = format!("{} ({})", row.case, grouped(row.size));
        let [case, variant] = match same_case {
            Some(above) if above.variant == row.variant => ["", ""],
            Some(_) => ["", row.variant],
            None => [&case, row.variant],
        };
        let names = [
            case.to_owned(),
            variant.to_owned(),
            row.language.to_string(),
        ];
        table.push(names.into_iter().chain(cells(&profile.totals)).collect());
        above = Some(row);
    }
    figures(table, 3)
}

fn cells(counters: &Counters) -> [String; 9] {
    let sectors = |used, fewest| match used {
        0 => "0".to_owned(),
        _ => format!("{} ({})", grouped(used), excess(used, fewest)),
    };
    [
        grouped(counters.warp_instructions),
        grouped(counters.longest_chain),
        lanes(counters),
        grouped(counters.divergent_branches),
        sectors(counters.global_load_sectors, counters.fewest_load_sectors),
        sectors(counters.global_store_sectors, counters.fewest_store_sectors),
        grouped(counters.global_sectors),
        grouped(counters.shared_bank_conflicts),
        grouped(counters.atomic_collisions),
    ]
}

fn lanes(counters: &Counters) -> String {
    let all = 32.0 * counters.warp_instructions.max(1) as f64;
    format!("{:.0}%", 100.0 * counters.active_lanes as f64 / all)
}

fn excess(used: u64, fewest: u64) -> String {
    format!("{:.1}x", used as f64 / fewest.max(1) as f64)
}

/// Every instruction, sector and extra pass counts as one: rough, but enough to rank by.
fn cost(line: &LineProfile) -> u64 {
    let counters = &line.counters;
    counters.warp_instructions
        + counters.divergent_branches
        + counters.global_sectors
        + counters.shared_bank_conflicts
        + counters.atomic_collisions
}

fn costliest_lines(profile: &Profile, sources: Sources, count: usize) -> String {
    let mut lines: Vec<_> = profile.lines.iter().collect();
    lines.sort_by_key(|line| Reverse(cost(line)));
    let describe = |line: &LineProfile| {
        let place = sources.place(&line.location);
        let code = place.code().unwrap_or_default().trim().replace('\t', " ");
        let mut shown: String = code.chars().take(LONGEST_CODE).collect();
        if shown.len() < code.len() {
            shown.push('…');
        }
        let title = one_line(&format!("{}:{}  {shown}", place.file, place.line));
        format!(
            "    {}\n        {}\n",
            title.trim_end(),
            in_words(&line.counters)
        )
    };
    lines.into_iter().take(count).map(describe).collect()
}

/// Leaves out what is zero.
fn in_words(counters: &Counters) -> String {
    let instructions = counted(counters.warp_instructions, "instruction");
    let mut parts = vec![format!("{instructions} with {} of lanes", lanes(counters))];
    for (verb, used, fewest) in [
        (
            "read",
            counters.global_load_sectors,
            counters.fewest_load_sectors,
        ),
        (
            "written",
            counters.global_store_sectors,
            counters.fewest_store_sectors,
        ),
    ] {
        if used > 0 {
            let (sectors, excess) = (counted(used, "sector"), excess(used, fewest));
            parts.push(format!("{sectors} {verb} ({excess})"));
        }
    }
    let of_atomics: u64 =
        counters.global_sectors - counters.global_load_sectors - counters.global_store_sectors;
    for (count, noun) in [
        (of_atomics, "atomic sector"),
        (counters.divergent_branches, "divergent branch"),
        (counters.shared_bank_conflicts, "bank conflict"),
        (counters.atomic_collisions, "atomic collision"),
    ] {
        if count > 0 {
            parts.push(counted(count, noun));
        }
    }
    parts.join(", ")
}
