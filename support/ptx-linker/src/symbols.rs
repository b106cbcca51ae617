//! Decides which symbols a module has, which of them the host sees, and what they are called.

use std::collections::BTreeSet;
use std::ffi::CString;

use anyhow::{Result, ensure};

use crate::address_spaces::is_dynamic_shared;
use crate::llvm::{Function, Global, Module};

/// The attribute macro gives each kernel this `link_section`, followed by its Rust module's path.
const KERNEL_SECTION: &str = "kernel:";

/// What the driver defines for every module.
const SYSTEM_CALLS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// How the names begin that rustc and LLVM make up for unnamed data.
const LITERALS: [&str; 3] = ["alloc_", "anon.", "switch.table."];

/// Stands before the architecture, in the section and the module's name of a kernel that asks for one.
const NEWER: &str = ".sm";

/// For a kernel, its top-level Rust module; or its crate, if it is in no module.
fn module_name(global: Global) -> Option<String> {
    let section = global.section();
    let (path, newer): (&str, &str) =
        section.split_at(section.find(NEWER).unwrap_or(section.len()));
    let name: &str = path
        .strip_prefix(KERNEL_SECTION)?
        .split("::")
        .take(2)
        .last()?;
    Some(format!("{}{newer}", name.trim_start_matches("r#")))
}

/// Moves a kernel to a module apart, so that its neighbours still load on an older GPU.
pub fn set_architecture(kernel: Function, architecture: u32) -> Result<()> {
    kernel.set_section(&CString::new(format!(
        "{}{NEWER}{architecture}",
        kernel.section()
    ))?);
    Ok(())
}

pub fn architecture_of(module_name: &str) -> Option<u32> {
    module_name.split_once(NEWER)?.1.parse().ok()
}

pub fn is_kernel(global: Global) -> bool {
    global.section().starts_with(KERNEL_SECTION)
}

pub fn module_names(program: &Module) -> BTreeSet<String> {
    program.globals().filter_map(module_name).collect()
}

/// Removes all that the kernels of the `wanted` modules do not use, and hides the rest.
pub fn keep_only_kernels(module: &mut Module, wanted: impl Fn(&str) -> bool) -> Result<()> {
    for global in module.globals() {
        if global.is_defined() && !global.name().starts_with("llvm.") {
            global.set_visible(module_name(global).is_some_and(|name| wanted(&name)));
        }
    }
    module.run_passes("globaldce")
}

/// Lets `cuModuleGetGlobal` find each constant or global static under the name it has in Rust.
/// Gives their whole paths.
pub fn export_host_statics(module: &Module) -> Result<Vec<String>> {
    let mut paths: Vec<String> = Vec::new();
    for variable in module
        .variables()
        .into_iter()
        .filter(|variable| variable.is_written_by_host())
    {
        let path = variable.path();
        let name = path.rsplit("::").next().unwrap_or(&path);
        variable.rename(name);
        ensure!(
            variable.name() == name,
            "the host finds `{path}` as `{name}`, but that name is taken"
        );
        variable.set_visible(true);
        paths.push(path);
    }
    Ok(paths)
}

/// Otherwise a missing symbol would show only when a driver loads the module.
pub fn refuse_undefined(module: &Module) -> Result<()> {
    let functions = module
        .functions()
        .into_iter()
        .filter(|function| !function.is_intrinsic());
    let variables = module.variables().into_iter().map(|variable| *variable);
    let undefined: Vec<_> = (functions.map(|function| *function).chain(variables))
        .filter(|global| !global.is_defined())
        .map(Global::path)
        .filter(|name| !SYSTEM_CALLS.contains(&name.as_str()) && !is_dynamic_shared(name))
        .collect();
    ensure!(
        undefined.is_empty(),
        "nothing on the GPU defines `{}`",
        undefined.join("`, `")
    );
    Ok(())
}

/// Replaces mangled names, whose hashes are noise to a reader and to a diff.
pub fn make_readable(module: &Module) {
    let mut literals = 0;
    for global in module.globals() {
        global.set_section(c"");
        if !global.is_defined() || global.is_visible() {
            continue;
        }
        let path = global.path();
        if path.is_empty() || LITERALS.iter().any(|start| path.starts_with(start)) {
            global.rename(&format!("literal_{literals}"));
            literals += 1;
        } else {
            let words = path.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            global.rename(
                &words
                    .filter(|word| !word.is_empty())
                    .collect::<Vec<_>>()
                    .join("__"),
            );
        }
    }
}
