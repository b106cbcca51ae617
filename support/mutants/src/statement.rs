//! A kernel's instructions as pieces of its module's text, which can be replaced.

use std::ops::Range;

use anyhow::{Context, Result};
use warpwise_ptx::{Function, Instruction, Operand};

pub struct Statement<'a> {
    /// From its guard to its semicolon.
    pub span: Range<usize>,
    pub text: &'a str,
    /// Such as `@!%p1 `, or nothing.
    pub guard: &'a str,
    /// The opcode and its modifiers.
    pub parts: Vec<&'a str>,
    /// Split at every comma, even inside a vector.
    pub operands: Vec<&'a str>,
}

/// Each kernel's name and its statements.
pub fn kernels(ptx: &str) -> Result<Vec<(String, Vec<Statement<'_>>)>> {
    let line_ends = ptx.match_indices('\n').map(|(at, _)| at + 1);
    let line_starts: Vec<usize> = [0].into_iter().chain(line_ends).collect();
    let mut kernels: Vec<(String, Vec<Statement>)> = Vec::new();
    let functions: Vec<Function> = warpwise_ptx::parse(ptx)?.functions;
    for kernel in functions.into_iter().filter(|one: &Function| one.is_kernel) {
        let mut statements: Vec<Statement> = Vec::new();
        for statement in kernel.body.iter().flatten() {
            if let warpwise_ptx::Statement::Instruction(instruction) = statement {
                let after: usize = statements.last().map_or(0, |last| last.span.end);
                let from: usize = after.max(line_starts[instruction.line as usize - 1]);
                let found: Option<Statement> = Statement::find(ptx, from, instruction);
                statements.push(found.with_context(|| format!("lost {instruction:?}"))?);
            }
        }
        kernels.push((kernel.name, statements));
    }
    Ok(kernels)
}

impl<'a> Statement<'a> {
    fn find(ptx: &'a str, from: usize, instruction: &Instruction) -> Option<Self> {
        let name: usize = from + ptx[from..].find(&instruction.name)?;
        let operands: usize = name + instruction.name.len();
        let end: usize = name + ptx[name..].find(';')?;
        let guard: &Option<Operand> = &instruction.guard;
        let start: usize = guard
            .as_ref()
            .map_or(Some(name), |_| ptx[..name].rfind('@'))?;
        Some(Self {
            span: start..end + 1,
            text: &ptx[start..=end],
            guard: &ptx[start..name],
            parts: ptx[name..operands].split('.').collect(),
            operands: ptx[operands..end].split(',').map(str::trim).collect(),
        })
    }

    pub fn is(&self, opcodes: &[&str]) -> bool {
        opcodes.contains(&self.parts[0])
    }

    /// The first of its modifiers that is among these.
    pub fn which(&self, modifiers: &[&str]) -> Option<&'a str> {
        (self.parts[1..].iter().copied()).find(|part: &&str| modifiers.contains(part))
    }

    pub fn has(&self, modifiers: &[&str]) -> bool {
        self.which(modifiers).is_some()
    }

    /// Its last modifier, such as `u32`.
    pub fn ty(&self) -> &'a str {
        self.parts[self.parts.len() - 1]
    }

    pub fn is_literal(&self, operand: usize) -> bool {
        self.operands[operand].starts_with(|first: char| first == '-' || first.is_ascii_digit())
    }

    /// Its text with one operand changed.
    pub fn with_operand(&self, place: usize, operand: &str) -> String {
        let mut operands: Vec<&str> = self.operands.clone();
        operands[place] = operand;
        let (name, operands): (String, String) = (self.parts.join("."), operands.join(", "));
        format!("{}{name} {operands};", self.guard)
    }
}
