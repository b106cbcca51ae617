//! Links rustc's unoptimised bitcode into PTX, one module for each top-level Rust module and
//! architecture.
//!
//! [`link`] lists the steps. Each is a file of its own, and `docs/toolchain.md` says what goes
//! wrong without it.

mod address_spaces;
mod atomics;
mod barriers;
mod casts;
mod checks;
mod floats;
mod guarded_loads;
mod hints;
mod inputs;
mod job;
mod llvm;
mod nulls;
mod options;
mod panics;
mod pipeline;
mod proof;
mod slices;
mod source_lines;
mod symbols;
mod tidy;
mod unwritten;

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};

pub use job::Job;
pub use llvm::search as llvm_search;
use llvm::{Context, Module};
pub use options::Options;

/// Opens each module of a [`link`] result, followed by its name.
const MODULE_MARK: &str = "// Module: ";

/// Returns all modules in one text, because cargo expects one file of a crate; see [`split`].
pub fn link(job: &Job) -> Result<String> {
    let context = Context::open(job.llvm, job.options.architecture, &pipeline::LLVM_FLAGS)?;
    let mut program = inputs::read_all(context, job.inputs)?;

    floats::redirect_maths(&program, &job.options);
    symbols::keep_only_kernels(&mut program, |_| true)?;
    hints::apply(&program, job)?;
    barriers::protect(&program);
    unwritten::keep_local_reads(&program);
    panics::describe(&mut program)?;
    slices::describe_parameters(&program);
    floats::set_modes(&program, &job.options);
    pipeline::inline_byte_comparisons(&program);
    program.verify()?;
    proof::prove(&program, job)?;

    let names = symbols::module_names(&program);
    ensure!(
        !names.is_empty(),
        "the crate has no function marked `#[kernel]`"
    );
    let mut text = String::new();
    for name in names {
        let ptx = compile_module(program.clone(), &name, job);
        let ptx = ptx.with_context(|| format!("cannot compile the kernels in `{name}`"))?;
        text += &format!("{MODULE_MARK}{name}\n{ptx}");
    }
    Ok(text)
}

fn compile_module(mut module: Module, name: &str, job: &Job) -> Result<String> {
    symbols::keep_only_kernels(&mut module, |other| other == name)?;
    if let Some(architecture) = symbols::architecture_of(name) {
        module.context = module.context.for_architecture(architecture)?;
    }
    address_spaces::hold_statics(&module);
    pipeline::simplify(&mut module)?;
    hints::remove_fillers(&module);
    checks::predicate(&module);
    panics::fold(&mut module)?;
    casts::use_hardware(&mut module)?;
    address_spaces::place_statics(&module);
    let statics: Vec<String> = symbols::export_host_statics(&module)?;
    unwritten::keep_shared_reads(&module);
    pipeline::optimise(&mut module)?;
    panics::fold(&mut module)?;
    panics::name_slices(&module, job);
    guarded_loads::move_arithmetic_out(&module);
    atomics::pad_statics(&mut module)?;
    nulls::keep_wide(&mut module)?;
    symbols::refuse_undefined(&module)?;
    symbols::make_readable(&module);
    atomics::spell_out_orderings(&module);
    if job.options.line_info {
        source_lines::point_at_own_code(&mut module, job);
    } else {
        module.strip_debug_info();
    }
    checks::merge(&module);
    Ok(tidy::tidy(&module.into_ptx()?, &statics))
}

/// The PTX modules in a [`link`] result, by the name of their Rust module.
pub fn split(linked: &str) -> BTreeMap<&str, &str> {
    linked
        .split(MODULE_MARK)
        .filter_map(|module| module.split_once('\n'))
        .collect()
}
