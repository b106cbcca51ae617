//! Telling a date or a time of day from a mistyped number.

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// `2024-01-31`, `31.01.24`, `1/31/2024 9:30 AM`, `2024-01-31T09:30:00Z`, `31 Jan 2024`, `09:30`.
pub fn is_date(cell: &str) -> bool {
    // Most cells are plain numbers.
    if cell.parse::<f64>().is_ok() {
        return false;
    }
    let is_in_digits: bool = match cell.split_once([' ', 'T']) {
        Some((day, time)) => is_day(day) && is_time(time),
        None => is_day(cell),
    };
    is_in_digits || is_time(cell) || names_a_month(cell)
}

fn is_day(text: &str) -> bool {
    let has_lengths = |mark: char| {
        let lengths: Option<Vec<usize>> = text.split(mark).take(4).map(digits).collect();
        match lengths.as_deref() {
            Some([4, 1..=2, 1..=2] | [1..=2, 1..=2, 2 | 4]) => true,
            Some([4, 2] | [1..=2, 4]) => mark != '.',
            _ => false,
        }
    };
    ['-', '/', '.'].into_iter().any(has_lengths)
}

fn is_time(text: &str) -> bool {
    // Without `AM`, `Z` or `UTC`.
    let text: &str = text.trim_end_matches(char::is_alphabetic).trim_end();
    text.split_once(':')
        .is_some_and(|(hours, rest): (&str, &str)| {
            matches!(digits(hours), Some(1..=2))
                && rest.get(..2).and_then(digits).is_some()
                && rest
                    .chars()
                    .all(|c: char| c.is_ascii_digit() || ":.+-".contains(c))
        })
}

fn names_a_month(text: &str) -> bool {
    let is_month = |word: &str| {
        let word: String = word.to_lowercase();
        word.len() >= 3 && MONTHS.iter().any(|month: &&str| month.starts_with(&word))
    };
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.split([' ', '-', '/']).nth(1).is_some_and(is_month)
}

/// How many, if there is nothing else.
fn digits(text: &str) -> Option<usize> {
    (text.bytes().all(|byte: u8| byte.is_ascii_digit())).then_some(text.len())
}
