//! From the compiler's names back to the learner's.

use super::statics::JOINT;

/// What a learner would call a variable. A Rust shared array has no name that outlasts the
/// compiler, so it goes by the function that declares it: `dot::shared`.
pub fn readable_name(symbol: &str) -> String {
    let symbol: &str = symbol.split(JOINT).next().unwrap_or(symbol);
    match symbol.split_once("__shared_array__SHARED") {
        Some((path, _)) => {
            // The kit's `#[kernel]` keeps the body in an inner function.
            let path: &str = path.trim_end_matches("____kernel");
            format!("{}::shared", path.rsplit("__").next().unwrap_or(path))
        }
        None if symbol.starts_with("_Zcuda_std_dyn_shared") => "dynamic_shared".to_owned(),
        None => last_part(symbol).to_owned(),
    }
}

/// The last part of a mangled C++ or Rust name: `sums` for `_ZZ3dotE4sums`.
fn last_part(symbol: &str) -> &str {
    let Some(mut rest) = symbol.strip_prefix("_Z") else {
        // Our own build joins the parts of a Rust path with two underscores. LLVM adds a number
        // where it has split an array.
        return (symbol.rsplit_once("__"))
            .filter(|(_, piece): &(&str, &str)| piece.parse::<u32>().is_ok())
            .map_or(symbol, |(whole, _): (&str, &str)| whole)
            .rsplit_once("__")
            .filter(|(path, name)| path.contains("__") && !name.is_empty())
            .map_or(symbol, |(_, name)| name);
    };
    let is_rust_hash = |part: &str| part.len() == 17 && part.starts_with('h');
    let mut name = symbol;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let length = rest[start..rest.len() - after.len()].parse().unwrap_or(0);
        let (part, tail) = after.split_at_checked(length).unwrap_or(("", after));
        if part.starts_with(|c: char| c.is_alphabetic() || c == '_') && !is_rust_hash(part) {
            name = part;
        }
        rest = tail;
    }
    name
}
