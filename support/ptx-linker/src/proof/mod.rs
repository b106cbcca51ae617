//! Proves what the kit's types cannot see: that all threads of a block reach each barrier, with the
//! same request, and all lanes of a warp each shuffle. `docs/soundness.md` has the rules.
//!
//! It holds only kernels that have a contract, which the kit's `#[kernel]` gives them. It works on a
//! copy, so the proof changes no instruction of the PTX.

mod demand;
mod graph;
mod refusal;
mod rounding;
mod spread;

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::llvm::{Function, Global, Instruction, Module};
use crate::{Job, address_spaces, pipeline, symbols};
use demand::Demand;
use graph::Graph;
use refusal::Refusal;
use spread::Spreads;

/// How the comment begins that holds a kernel's contract.
pub const CONTRACT: &str = "// Contract of ";

/// Enough to take iterators and `Option`s apart, and little enough to leave each branch on its line.
const LIGHTLY: &str =
    "always-inline,function(sroa,instsimplify,simplifycfg,sroa,instsimplify,simplifycfg),globaldce";

pub fn prove(module: &Module, job: &Job) -> Result<()> {
    if safe_kernels(module).is_empty() {
        return Ok(());
    }
    let mut copy: Module = module.clone();
    // Or it would be proven for statics that keep their first values.
    address_spaces::hold_statics(&copy);
    prepare_to_inline(&copy);
    rounding::hide(&mut copy)?;
    copy.run_passes(LIGHTLY)?;
    let mut refused: Vec<(String, String)> = refusals(&copy, job);

    // Some values leave a thread's own memory only when loops are unrolled, such as the counter of
    // `for distance in [16, 8, 4, 2, 1]`. Either proof will do, and the first explains itself better.
    if !refused.is_empty() {
        pipeline::simplify(&mut copy)?;
        let again: Vec<(String, String)> = refusals(&copy, job);
        refused.retain(|(kernel, _)| again.iter().any(|(other, _)| other == kernel));
    }
    let texts: Vec<String> = refused.into_iter().map(|(_, text)| text).collect();
    // Whoever prints an error puts that word before it.
    ensure!(
        texts.is_empty(),
        "{}",
        texts.join("\n\n").trim_start_matches("error: ")
    );
    Ok(())
}

/// Each kernel that has a contract, with its text.
fn safe_kernels(module: &Module) -> Vec<(Function<'_>, String)> {
    let with_contract = |function| {
        let mut assembly =
            (Function::instructions(function).into_iter()).filter_map(Instruction::assembly);
        Some((
            function,
            assembly.find(|text: &String| text.starts_with(CONTRACT))?,
        ))
    };
    let kernels =
        (module.functions().into_iter()).filter(|function| symbols::is_kernel(**function));
    kernels.filter_map(with_contract).collect()
}

fn prepare_to_inline(module: &Module) {
    for function in module.functions() {
        if demand::is_note(function) {
            function.make_opaque();
            // Two requests that became one call would pass for the same.
            function.add_attribute("nomerge");
        } else if function.is_defined() && !only_formats(function) {
            function.force_inlining();
            (function.instructions().into_iter())
                .for_each(|call| call.remove_call_attribute("noinline"));
        }
    }
}

/// That is much code, and no barrier's condition comes from it.
fn only_formats(function: Function) -> bool {
    let path: String = function.path();
    path.contains("core::fmt") || path.starts_with("warpwise_kit::print::print")
}

/// The first mistake of each kernel that has one, by the kernel's name.
fn refusals(module: &Module, job: &Job) -> Vec<(String, String)> {
    let refuse = |(kernel, contract): (Function, String)| {
        let is_unsafe: bool = contract.split("; ").any(|clause: &str| clause == "unsafe");
        let refusal: Refusal = out_of_sight(kernel, is_unsafe).or_else(|| unproven(kernel))?;
        Some((kernel.name(), refusal.render(&kernel.name(), job)))
    };
    safe_kernels(module)
        .into_iter()
        .filter_map(refuse)
        .collect()
}

/// What the kernel can reach but the proof cannot follow: a demand in a function that could not be
/// inlined, or shared memory that did not come as a parameter.
fn out_of_sight(kernel: Function<'_>, is_unsafe: bool) -> Option<Refusal<'_>> {
    let mut seen: HashSet<Global> = HashSet::new();
    for instruction in kernel.instructions() {
        let mut waiting: Vec<Global> = instruction.globals();
        while let Some(global) = waiting.pop() {
            if !seen.insert(global) {
                continue;
            }
            if global.section() == "space:shared" && !is_unsafe {
                return Some(Refusal::RawShared(instruction));
            }
            let inside: Vec<Instruction> = global
                .as_function()
                .map(Function::instructions)
                .unwrap_or_default();
            if let Some(hidden) = inside.into_iter().find(|&one| Demand::of(one).is_some()) {
                return Some(Refusal::Indirect {
                    hidden,
                    call: instruction,
                });
            }
            waiting.extend(global.globals());
        }
    }
    None
}

fn unproven(kernel: Function<'_>) -> Option<Refusal<'_>> {
    let graph: Graph = Graph::of(kernel);
    let spreads: Spreads = Spreads::of(&graph);
    (graph.instructions()).find_map(|(block, place)| spreads.judge(block, place))
}
