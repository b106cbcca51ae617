//! The names of Rust's shared arrays, which the compiler drops. Where in doubt, this gives up.

use warpwise_emulator::{Finding, Label, Location, Space};
use warpwise_source::{Function, Language, words};

use crate::Place;

/// What the emulator calls a Rust shared array, after the name of the function that declares it.
const UNNAMED: &str = "::shared";

/// Calls a Rust shared array by the name that its `let` gives it.
pub fn name_shared_array<'a>(finding: &mut Finding, place_of: impl Fn(&Location) -> Place<'a>) {
    let Some(name) = shared_array_in(finding, place_of) else {
        return;
    };
    let Some(element) = &mut finding.element else {
        return;
    };
    let old = std::mem::replace(&mut element.buffer, name.clone());
    let actions = finding.labels.iter_mut().map(|label| &mut label.action);
    for text in actions.chain([&mut finding.message]) {
        *text = text.replace(&old, &name);
    }
}

fn shared_array_in<'a>(
    finding: &Finding,
    place_of: impl Fn(&Location) -> Place<'a>,
) -> Option<String> {
    let element = finding.element.as_ref();
    let element = element.filter(|element| element.space == Space::Shared)?;
    let names_it = |label: &&Label| label.action.contains(&element.buffer);
    let labels = finding.labels.iter().filter(names_it);
    shared_array_name(
        &element.buffer,
        labels.map(|label: &Label| &label.location),
        place_of,
    )
}

/// The name in the source of what the emulator calls `buffer`, which the lines at `uses` use.
pub fn shared_array_name<'a, 'l>(
    buffer: &str,
    mut uses: impl Iterator<Item = &'l Location>,
    place_of: impl Fn(&Location) -> Place<'a>,
) -> Option<String> {
    let function: &str = buffer.strip_suffix(UNNAMED)?;
    uses.find_map(|location: &Location| {
        let place: Place = place_of(location);
        let mut names = shared_arrays(place.text.as_ref()?, function);
        if names.len() > 1 {
            let code = place.code()?;
            names.retain(|name| words(code).any(|word| word == name));
        }
        (names.len() == 1).then(|| names.remove(0))
    })
}

/// Each `name` of a `let name = shared!(…)` in the function.
fn shared_arrays(source: &str, function: &str) -> Vec<String> {
    let function: Option<Function> = Function::find(source, Language::Rust, function);
    (function
        .iter()
        .flat_map(|function: &Function| function.body.lines()))
    .filter(|line: &&str| line.contains("shared!") || line.contains("shared_array!"))
    .filter_map(|line: &str| words(line.trim().strip_prefix("let ")?).find(|&word| word != "mut"))
    .map(str::to_owned)
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_arrays_belong_to_their_own_function() {
        let source = "fn one() {\n let a = shared!(X; 1);\n let mut b = shared_array![X; 1];\n}\n\
                      pub unsafe fn one_more() {\n let c = shared!(X; 1);\n}";
        assert_eq!(shared_arrays(source, "one"), ["a", "b"]);
        assert_eq!(shared_arrays(source, "one_more"), ["c"]);
        assert!(shared_arrays(source, "other").is_empty());
    }
}
