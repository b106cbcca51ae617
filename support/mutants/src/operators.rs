//! The ways of breaking a kernel. They go by the text of its PTX alone, and keep its line numbers.

use std::ops::Range;

use crate::statement::Statement;

/// Pieces of a module's text, in order, and what takes the place of each.
pub type Edits = Vec<(Range<usize>, String)>;

pub struct Operator {
    pub name: &'static str,
    /// The tool of `compute-sanitizer` that is tried first.
    pub likely_tool: &'static str,
    /// The changes that it can make to the statement in this place of a kernel.
    pub(crate) apply: fn(&[Statement], usize) -> Vec<Edits>,
}

pub const LOWER_BOUND: &str = "lower-bound";

pub const ALL: [Operator; 7] = [
    operator("drop-barrier", "racecheck", drop_barrier),
    operator("move-barrier", "racecheck", move_barrier),
    operator("plain-atomic", "racecheck", plain_atomic),
    operator("change-mask", "synccheck", change_mask),
    operator("skip-init", "initcheck", skip_initialisation),
    operator("raise-bound", "memcheck", |all, at| shift_bound(all, at, 1)),
    operator(LOWER_BOUND, "memcheck", |all, at| shift_bound(all, at, -1)),
];

const ORDERINGS: [&str; 3] = ["relaxed", "acquire", "release"];
const ACCESSES: [&str; 4] = ["ld", "st", "atom", "red"];

const fn operator(
    name: &'static str,
    likely_tool: &'static str,
    apply: fn(&[Statement], usize) -> Vec<Edits>,
) -> Operator {
    Operator {
        name,
        likely_tool,
        apply,
    }
}

fn replaced(statement: &Statement, text: impl Into<String>) -> Edits {
    vec![(statement.span.clone(), text.into())]
}

fn is_barrier(statement: &Statement) -> bool {
    statement.is(&["bar", "barrier"]) && statement.has(&["sync"])
}

fn drop_barrier(all: &[Statement], at: usize) -> Vec<Edits> {
    Vec::from_iter(is_barrier(&all[at]).then(|| replaced(&all[at], "")))
}

/// Past the nearest access before it or after it, which can take it into a branch or out of a loop.
fn move_barrier(all: &[Statement], at: usize) -> Vec<Edits> {
    let barrier: &Statement = &all[at];
    if !is_barrier(barrier) {
        return Vec::new();
    }
    let is_access = |one: &&Statement| one.is(&ACCESSES) && !one.has(&["param", "const", "local"]);
    let up: Option<Edits> = all[..at].iter().rfind(is_access).map(|access: &Statement| {
        let both: String = format!("{} {}", barrier.text, access.text);
        [replaced(access, both), replaced(barrier, "")].concat()
    });
    let down: Option<Edits> = all[at..].iter().find(is_access).map(|access: &Statement| {
        let both: String = format!("{} {}", access.text, barrier.text);
        [replaced(barrier, ""), replaced(access, both)].concat()
    });
    up.into_iter().chain(down).collect()
}

fn plain_atomic(all: &[Statement], at: usize) -> Vec<Edits> {
    let one: &Statement = &all[at];
    let (guard, ty): (&str, &str) = (one.guard, one.ty());
    let space: String =
        (one.which(&["global", "shared"])).map_or(String::new(), |space: &str| format!(".{space}"));
    if one.is(&["ld", "st"]) && one.has(&ORDERINGS) {
        let (opcode, operands): (&str, String) = (one.parts[0], one.operands.join(", "));
        return vec![replaced(
            one,
            format!("{guard}{opcode}{space}.{ty} {operands};"),
        )];
    }
    let (old, address, value): (&str, &str, &str) = match (one.parts[0], &one.operands[..]) {
        ("atom", &[old, address, value]) => (old, address, value),
        ("red", &[address, value]) => ("old", address, value),
        _ => return Vec::new(),
    };
    let update: String = match one.which(&["add", "and", "or", "xor", "min", "max", "exch"]) {
        Some("exch") => format!("mov.{ty} new, {value}"),
        Some(operation) => format!("{operation}.{ty} new, old, {value}"),
        None => return Vec::new(),
    };
    let text: String = format!(
        "{{ .reg .{ty} old, new; {guard}ld{space}.{ty} old, {address}; {update}; \
         {guard}st{space}.{ty} {address}, new; {guard}mov.{ty} {old}, old; }}"
    );
    vec![replaced(one, text)]
}

/// To the first half of the warp, and to all but its last lane.
fn change_mask(all: &[Statement], at: usize) -> Vec<Edits> {
    let one: &Statement = &all[at];
    if !(one.is(&["shfl", "vote"]) && one.has(&["sync"])) {
        return Vec::new();
    }
    let with = |mask: &str| replaced(one, one.with_operand(one.operands.len() - 1, mask));
    vec![with("0xffff"), with("0x7fffffff")]
}

/// A store to shared memory before the first read of any, or a constant for a register that is
/// also written elsewhere, as a sum is.
fn skip_initialisation(all: &[Statement], at: usize) -> Vec<Edits> {
    let one: &Statement = &all[at];
    let reads_shared =
        |other: &Statement| other.is(&["ld", "atom", "red"]) && other.has(&["shared"]);
    let fills: bool =
        one.is(&["st"]) && one.has(&["shared"]) && !all[..at].iter().any(reads_shared);
    let rewrites = |other: &Statement| other.operands[0] == one.operands[0];
    let starts: bool = one.is(&["mov"])
        && one.is_literal(1)
        && !all[..at].iter().any(rewrites)
        && all[at + 1..].iter().any(rewrites);
    Vec::from_iter((fills || starts).then(|| replaced(one, "")))
}

/// The bound of a comparison is its constant, or else the `n` of `i < n` and of `i >= n`. That of
/// `min` and `max` is taken to be their second operand, and to raise it is to clamp less.
fn shift_bound(all: &[Statement], at: usize, by: i32) -> Vec<Edits> {
    let one: &Statement = &all[at];
    let (bound, by): (usize, i32) = match one.parts[..] {
        _ if !one.ty().starts_with(['u', 's']) => return Vec::new(),
        ["setp", ..] if only_guards_a_panic(all, at) => return Vec::new(),
        ["setp", "gt" | "le", _] if !one.is_literal(2) => (1, by),
        ["setp", "lt" | "le" | "gt" | "ge", _] | ["min", _] => (2, by),
        ["max", _] => (2, -by),
        _ => return Vec::new(),
    };
    let (bits, old): (&str, &str) = (&one.ty()[1..], one.operands[bound]);
    let text: String = format!(
        "{{ .reg .b{bits} bound; add.s{bits} bound, {old}, {by}; {} }}",
        one.with_operand(bound, "bound")
    );
    vec![replaced(one, text)]
}

/// Rust's own checks of an index are not the author's to get wrong.
fn only_guards_a_panic(all: &[Statement], at: usize) -> bool {
    let predicate: &str = all[at].operands[0];
    let is_guarded =
        |one: &&Statement| one.guard.trim().trim_start_matches(['@', '!']) == predicate;
    let mut guarded = all.iter().filter(is_guarded).peekable();
    guarded.peek().is_some() && guarded.all(|one: &Statement| one.is(&["trap"]))
}
