//! Makes each `.loc` name a line of the kernel crate.
//!
//! LLVM would name the innermost inlined function, which is usually somewhere in `core`.

use crate::Job;
use crate::llvm::{Function, Line, LineTable, Module};

pub fn point_at_own_code(module: &mut Module, job: &Job) {
    let own_lines = |function| own_lines(function, job);
    let lines: Vec<_> = module.functions().into_iter().map(own_lines).collect();
    module.strip_debug_info();

    let Some(first) = lines.iter().flatten().next() else {
        return;
    };
    let table = LineTable::new(module, &first.file);
    for (function, lines) in module.functions().into_iter().zip(&lines) {
        table.describe(function, lines);
    }
}

/// One line for each instruction, or none if the function has no code of the kernel crate.
fn own_lines(function: Function, job: &Job) -> Vec<Line> {
    let instructions = function.instructions();
    let found: Vec<_> = instructions
        .iter()
        .map(|one| one.frames().find(|line: &Line| job.is_own(line)))
        .collect();

    // What the optimiser made up has no line. It mostly prepares for what follows it.
    let Some(mut following) = found.iter().flatten().next_back() else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for line in found.iter().rev() {
        following = line.as_ref().unwrap_or(following);
        lines.push(Line {
            file: job.name_of(&following.file).into(),
            number: following.number,
            column: 0,
        });
    }
    lines.reverse();
    lines
}
