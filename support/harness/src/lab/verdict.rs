//! Whether a result is right.

use std::fmt::{Debug, Display};

use serde_json::Value;

use warpwise_words::grouped;

pub struct Verdict {
    pub ok: bool,
    /// The result, for programs.
    pub value: Value,
    /// The result, for people: a few words.
    pub shown: String,
}

impl Verdict {
    pub fn new(ok: bool, value: impl Into<Value>, shown: impl Into<String>) -> Self {
        Self {
            ok,
            value: value.into(),
            shown: shown.into(),
        }
    }

    /// For a peer that only moves the data, and so has no result.
    pub fn limit() -> Self {
        Self::new(true, (), "the limit")
    }

    pub fn equal<T: PartialEq + Display + Into<Value>>(found: T, expected: T) -> Self {
        let ok = found == expected;
        let shown = if ok {
            found.to_string()
        } else {
            format!("{found}, expected {expected}")
        };
        Self::new(ok, found, shown)
    }

    /// NaN is within no bound.
    pub fn near(found: f64, exact: f64, bound: f64) -> Self {
        let ok = (found - exact).abs() <= bound;
        let bound = number(to_digits(bound, 2));
        let shown = match ok {
            true if found == exact => number(found),
            true => format!("{} (within {bound} of exact)", number(found)),
            false => format!(
                "{}, expected {} within {bound}",
                number(found),
                number(exact)
            ),
        };
        // A whole number is written to JSON as one.
        let whole = found as i64;
        Self::new(
            ok,
            if whole as f64 == found {
                Value::from(whole)
            } else {
                found.into()
            },
            shown,
        )
    }

    /// Compares element by element. The value is how many are right.
    pub fn all_equal<T: PartialEq + Debug>(found: &[T], expected: &[T]) -> Self {
        Self::all_agree(found, expected, T::eq)
    }

    pub fn all_agree<T: Debug, U: Debug>(
        found: &[T],
        expected: &[U],
        agree: impl Fn(&T, &U) -> bool,
    ) -> Self {
        let pairs = || found.iter().zip(expected);
        let is_right = |(found, expected): &(&T, &U)| agree(found, expected);
        let first_wrong: Option<usize> = pairs().position(|pair: (&T, &U)| !is_right(&pair));
        // `bench` judges gigabytes, so a right result is read only once.
        let right: usize = match first_wrong {
            Some(_) => pairs().filter(is_right).count(),
            None => pairs().len(),
        };
        let ok = right == expected.len() && right == found.len();
        let shown = match first_wrong {
            Some(i) => format!("element {i} is {:?}, expected {:?}", found[i], expected[i]),
            None if !ok => format!("{} elements, expected {}", found.len(), expected.len()),
            None if found.len() <= 5 => format!("{found:?}"),
            None => format!("all {} right", grouped(right)),
        };
        Self::new(ok, right, shown)
    }

    /// Words for a right result. A wrong one keeps the words that say what is wrong.
    pub fn shown_as(self, words: impl Into<String>) -> Self {
        if self.ok {
            Self {
                shown: words.into(),
                ..self
            }
        } else {
            self
        }
    }

    /// The first of the two that is wrong, if either is.
    pub fn and(self, other: Self) -> Self {
        if self.ok && !other.ok { other } else { self }
    }

    pub fn with_value(self, value: impl Into<Value>) -> Self {
        Self {
            value: value.into(),
            ..self
        }
    }
}

fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e15 if value.fract() == 0.0 => grouped(value),
        1e-4..1e15 => to_digits(value, 9).to_string(),
        _ => format!("{:e}", to_digits(value, 9)),
    }
}

fn to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_results_are_caught() {
        assert!(!Verdict::near(f64::NAN, 1.0, f64::INFINITY).ok);
        assert!(!Verdict::near(1.5, 1.0, 0.25).ok);
        assert!(!Verdict::all_equal(&[1, 2], &[1, 2, 3]).ok);
        assert!(!Verdict::all_equal(&[1, 2, 3], &[1, 2]).ok);
        let verdict = Verdict::all_equal(&[1, 5, 3], &[1, 2, 3]).shown_as("fine");
        assert_eq!(
            (verdict.ok, &*verdict.shown),
            (false, "element 1 is 5, expected 2")
        );
    }
}
