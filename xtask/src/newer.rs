//! C kernels that need sm_80 go to a module apart, as Rust's do.
//!
//! Such a kernel's body is under `#if __CUDA_ARCH__ >= 800`, and is otherwise only `__trap()`.

pub const FLAG: &str = "-arch=sm_80";
/// Follows the lesson, in the name of that module.
pub const SUFFIX: &str = ".sm80";

const ENTRY: &str = ".visible .entry ";

pub fn lesson_of(module: &str) -> &str {
    module.strip_suffix(SUFFIX).unwrap_or(module)
}

/// The kernels whose first instruction is a trap.
pub fn stubs(ptx: &str) -> Vec<&str> {
    let only_traps = |text: &str| {
        let mut lines = text.lines().map(str::trim);
        lines.find(|line: &&str| line.ends_with(';') && !line.starts_with('.')) == Some("trap;")
    };
    let stubs = kernels(ptx).filter(|&(_, text)| only_traps(text));
    stubs.map(|(name, _)| name).collect()
}

/// The module without its other kernels.
pub fn keep(ptx: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let unwanted = kernels(ptx).filter(|&(name, _)| !is_wanted(name));
    unwanted.fold(
        ptx.to_owned(),
        |rest: String, (name, text): (&str, &str)| {
            rest.replace(text, "")
                .replace(&format!("\t// .globl\t{name}\n"), "")
        },
    )
}

/// The name and the whole text of each.
fn kernels(ptx: &str) -> impl Iterator<Item = (&str, &str)> {
    ptx.match_indices(ENTRY).filter_map(|(start, _)| {
        let rest: &str = &ptx[start..];
        // Inline assembly can have braces in the first column too, but no empty line before them.
        let end: usize = rest.find("\n\n}\n")? + "\n\n}\n".len();
        Some((rest[ENTRY.len()..].split('(').next()?, &rest[..end]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_that_only_traps_is_found_and_can_be_left_out() {
        let kernel = |name, body| format!("{ENTRY}{name}()\n{{\n\t.reg .b32 %r;\n{body}\n\n}}\n");
        let (real, stub) = (
            kernel("real", "{mov.b32 %r, 1;\n}\ntrap;"),
            kernel("stub", "\ttrap;"),
        );
        let ptx = format!(".target sm_75\n{real}{stub}.file 1\n");
        assert_eq!(stubs(&ptx), ["stub"]);
        assert_eq!(
            keep(&ptx, |name| name == "real"),
            format!(".target sm_75\n{real}.file 1\n")
        );
        assert_eq!(
            keep(&ptx, |name| name == "stub"),
            format!(".target sm_75\n{stub}.file 1\n")
        );
    }
}
