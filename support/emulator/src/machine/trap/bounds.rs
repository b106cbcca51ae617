//! A failed check of an index or a range, worded like an access out of bounds.

use super::Words;
use super::value::Lane;
use crate::program::Term;
use crate::{Element, Space};

/// `None` unless `message` is `index(name, index, length)` or `range(name, start, end, length)`.
pub fn explain(lane: &Lane, message: &[Term]) -> Option<Words> {
    let [Term::Call(kind, terms)] = message else {
        return None;
    };
    let (Term::Text(name), numbers) = terms.split_first()? else {
        return None;
    };
    let numbers: Option<Vec<u64>> = numbers.iter().map(|term: &Term| lane.value(term)).collect();
    match (kind.as_str(), numbers?.as_slice()) {
        // The optimiser has dropped the other way, because that has undefined behaviour.
        ("index", &[index, length]) if index < length => Some(undefined()),
        ("range", &[start, end, length]) if start < end && end < length => Some(undefined()),
        ("index", &[index, length]) => {
            Some(outside("an index", name, index, length, &signed(index)))
        }
        ("range", &[start, end, length]) => Some(range(name, start, end, length)),
        _ => None,
    }
}

fn undefined() -> Words {
    Words {
        message: "a bounds check fails for an index that is in bounds, so the kernel has undefined behaviour".into(),
        action: "stops".into(),
        element: None,
        cure: "look at the `unsafe` code after it, such as a read of a variable that was never written",
    }
}

fn range(name: &str, start: u64, end: u64, length: u64) -> Words {
    // For `a..=b`, `core` gives `b`, so this is the only way in which these three can fail.
    let is_inclusive: bool = start <= end && end <= length;
    let written: String = match is_inclusive {
        true => format!("{start}..={end}"),
        // For `a..`, it gives the length as the end.
        false if end == length => format!("{}..", signed(start)),
        false => format!("{}..{}", signed(start), signed(end)),
    };
    let words: Words = outside("a range", name, start.max(end), length, &written);
    if end < start && start <= length {
        let message: String = format!("a range starts at {start} but ends at {end}");
        let cure: &str = "guard the range with `start <= end`";
        return Words {
            message,
            cure,
            ..words
        };
    }
    Words {
        cure: "guard the range with `start <= end && end <= length`",
        ..words
    }
}

fn outside(what: &str, name: &str, place: u64, length: u64, written: &str) -> Words {
    let (slice, action): (String, String) = match name {
        "" => ("a slice that".into(), format!("asks for `[{written}]`")),
        _ => (
            format!("`{name}`, which"),
            format!("asks for `{name}[{written}]`"),
        ),
    };
    let side: &str = if (place as i64) < 0 {
        "before the start"
    } else {
        "past the end"
    };
    let noun: &str = if length == 1 { "element" } else { "elements" };
    // What is left of a small negative number that was computed as a `u32`.
    let has_wrapped: bool =
        i32::try_from(place).is_err() && place.wrapping_add(1 << 16) >> 16 == 1 << 16;
    Words {
        message: format!("{what} lies {side} of {slice} has {length} {noun}"),
        action,
        // A panic knows no more of a slice than its name and its length.
        element: (!name.is_empty()).then(|| Element {
            address: 0,
            space: Space::Global,
            buffer: name.into(),
            index: place as i64,
            length,
            element_bytes: 1,
        }),
        cure: if (place as i64) < 0 || has_wrapped {
            "guard the index against falling below zero"
        } else {
            "guard the access with `index < length`"
        },
    }
}

/// A `usize` that fell below zero reads better as the negative number that was meant.
fn signed(index: u64) -> String {
    (index as i64).to_string()
}
