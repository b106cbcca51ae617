//! The text of a panic's comment, with holes for values. `docs/toolchain.md` has its grammar.

use crate::llvm::Value;

#[derive(Clone)]
pub enum Part<'m> {
    Text(String),
    Value(Value<'m>),
}

/// Empty for a bare trap.
#[derive(Clone, Default)]
pub struct Message<'m>(pub Vec<Part<'m>>);

impl<'m> Message<'m> {
    /// As it will stand in the comment.
    pub fn raw(text: impl Into<String>) -> Self {
        Self(vec![Part::Text(text.into())])
    }

    /// PTX is ASCII, and LLVM reads `$` and `;` even in a comment.
    pub fn quoted(text: &str) -> Self {
        let escape = |c: char| match c {
            ' '..='~' if !r#""\$;"#.contains(c) => c.to_string(),
            _ => c.escape_unicode().to_string(),
        };
        let escaped: String = text.chars().map(escape).collect();
        // Or it could pass for one of our other comments, such as a contract.
        Self::raw(format!("\"{}\"", escaped.replace("//", r"/\u{2f}")))
    }

    /// Stands for a value that cannot be had.
    pub fn unknown() -> Self {
        Self::call("unknown", [])
    }

    /// `name(a, b)`
    pub fn call(name: &str, terms: impl IntoIterator<Item = Self>) -> Self {
        Self::chain([
            Self::raw(format!("{name}(")),
            Self::list(terms),
            Self::raw(")"),
        ])
    }

    /// `a, b`
    pub fn list(terms: impl IntoIterator<Item = Self>) -> Self {
        let with_commas = terms
            .into_iter()
            .flat_map(|term: Self| [Self::raw(", "), term]);
        Self::chain(with_commas.skip(1))
    }

    pub fn chain(pieces: impl IntoIterator<Item = Self>) -> Self {
        Self(pieces.into_iter().flat_map(|piece: Self| piece.0).collect())
    }

    pub fn values(&self) -> Vec<Value<'m>> {
        let value = |part: &Part<'m>| match part {
            Part::Value(value) => Some(*value),
            Part::Text(_) => None,
        };
        self.0.iter().filter_map(value).collect()
    }

    /// Puts something else in each value's place.
    pub fn map(&self, mut change: impl FnMut(Value<'m>) -> Self) -> Self {
        Self::chain(self.0.iter().map(|part: &Part<'m>| match part {
            Part::Value(value) => change(*value),
            Part::Text(text) => Self::raw(text),
        }))
    }

    /// As the text of inline assembly, in which `$0` is the first of the values.
    pub fn assembly(&self) -> String {
        let mut numbers: std::ops::RangeFrom<u32> = 0..;
        let text = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Value(_) => format!("${}", numbers.next().unwrap_or_default()),
        };
        self.0.iter().map(text).collect()
    }

    /// The reverse of [`Self::assembly`].
    pub fn from_assembly(text: &str, values: &[Value<'m>]) -> Self {
        let (first, rest): (&str, &str) = text.split_once('$').unwrap_or((text, ""));
        let after = |(text, &value): (&str, &Value<'m>)| {
            [
                value.into(),
                Self::raw(text.trim_start_matches(|c: char| c.is_ascii_digit())),
            ]
        };
        let others = rest.split_terminator('$').zip(values).flat_map(after);
        Self::chain(
            (!first.is_empty())
                .then(|| Self::raw(first))
                .into_iter()
                .chain(others),
        )
    }
}

impl<'m> From<Value<'m>> for Message<'m> {
    fn from(value: Value<'m>) -> Self {
        Self(vec![Part::Value(value)])
    }
}
