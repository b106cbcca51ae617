//! Names that the compiler drops and the source still has. Where in doubt, these give up.

use warpwise_emulator::Finding;
use warpwise_words::{is_in_word, words};

use super::Sources;

impl Sources<'_> {
    /// Calls a Rust shared array by the name that its `let` gives it.
    pub fn name_shared_array(self, finding: &mut Finding) {
        warpwise_findings::name_shared_array(finding, |location| self.place(location));
    }

    /// A name for each of the `count` PTX parameters of a kernel that is defined in `file`.
    pub fn parameter_names(self, file: &str, kernel: &str, count: usize) -> Option<Vec<String>> {
        let names = parameters(&self.text(file)?, kernel, file.ends_with(".rs"))?;
        (names.len() == count).then_some(names)
    }
}

fn parameters(source: &str, kernel: &str, is_rust: bool) -> Option<Vec<String>> {
    let uncommented = source.lines().filter_map(|line| line.split("//").next());
    let code = uncommented.collect::<Vec<_>>().join(" ");
    let mut definitions = code.match_indices(kernel).filter_map(|(start, _)| {
        let rest = code[start + kernel.len()..].trim_start();
        let (list, after) = rest.strip_prefix('(')?.split_once(')')?;
        let is_whole_word = !code[..start].ends_with(is_in_word);
        (is_whole_word && after.trim_start().starts_with('{')).then_some(list)
    });
    let (list, None) = (definitions.next()?, definitions.next()) else {
        return None;
    };

    let mut names = Vec::new();
    for parameter in list.split(',').filter(|text| !text.trim().is_empty()) {
        if is_rust {
            let (pattern, kind) = parameter.split_once(':')?;
            let name = words(pattern).last()?;
            names.push(name.to_owned());
            if is_slice(kind.trim()) {
                names.push(format!("{name}.len()"));
            }
        } else {
            names.push(words(parameter.split('[').next()?).last()?.to_owned());
        }
    }
    Some(names)
}

/// `&[T]` and `&[[T; 4]]` are slices, but `&[T; 4]` is not.
fn is_slice(kind: &str) -> bool {
    let inside = kind
        .strip_prefix("&[")
        .and_then(|kind| kind.strip_suffix(']'));
    inside.is_some_and(|inside| !inside.rsplit(']').next().unwrap_or(inside).contains(';'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_read_from_the_one_definition() {
        let rust = "fn add(a: &[[u8; 4]], bins: &[u32; 256], // why\n mut n: u32,\n) {}";
        assert_eq!(
            parameters(rust, "add", true).unwrap(),
            ["a", "a.len()", "bins", "n"]
        );

        let c = "void add(int *, int); void readd(int x) {} void add(const int a[], int n) {}";
        assert_eq!(parameters(c, "add", false).unwrap(), ["a", "n"]);
        assert_eq!(
            parameters("void f(int a) {} void f(float b) {}", "f", false),
            None
        );
    }
}
