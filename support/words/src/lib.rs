//! Numbers, times and a user's text as they stand in a sentence.

pub mod terminal;

use std::fmt::Display;

/// A whole number with commas between its thousands.
pub fn grouped(whole: impl Display) -> String {
    let mut text = whole.to_string();
    let sign = usize::from(text.starts_with('-'));
    for comma in (sign + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(comma, ',');
    }
    text
}

/// `1 sector`, `2,048 sectors`, `2 branches`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count))
}

pub fn duration(micros: f64) -> String {
    match micros {
        ..1e3 => format!("{micros:.1} µs"),
        ..1e6 => format!("{:.2} ms", micros / 1e3),
        _ => format!("{:.2} s", micros / 1e6),
    }
}

/// Spells out control characters, so that a user's text cannot break a line or steer a terminal.
pub fn one_line(text: &str) -> String {
    let spell = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        let texts = [0, 999, 1000, -100, -1000, 25_723_564_731_392_i64].map(grouped);
        assert_eq!(
            texts,
            ["0", "999", "1,000", "-100", "-1,000", "25,723,564,731,392"]
        );
    }
}
