//! From plain decimal text to a number of any type, with no detour through a narrower one.

use bytemuck::Pod;

pub trait Number: Pod {
    /// `text` is written as in Rust or C. The error continues "…, which".
    fn from_decimal(text: &str) -> Result<Self, String>;
}

const NO_NUMBER: &str = "is not a number";

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Number for $type {
            fn from_decimal(text: &str) -> Result<Self, String> {
                match text.parse::<Self>() {
                    Ok(value) if value.is_finite() => Ok(value),
                    Ok(_) if has_digits(text) => {
                        Err(format!("is too large for a {}-bit float", 8 * size_of::<Self>()))
                    }
                    _ => Err(NO_NUMBER.to_owned()),
                }
            }
        }
    )*};
}
floats!(f32, f64);

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            fn from_decimal(text: &str) -> Result<Self, String> {
                let range = |_| format!("is outside the range {} to {}", Self::MIN, Self::MAX);
                whole(text)?.try_into().map_err(range)
            }
        }
    )*};
}
integers!(i8, u8, i16, u16, i32, u32, i64, u64);

fn has_digits(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Takes `1.20e+03` too, which is how NumPy saves an integer. One that is too large saturates.
fn whole(text: &str) -> Result<i128, &'static str> {
    if !has_digits(text) || text.parse::<f64>().is_err() {
        return Err(NO_NUMBER);
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if !has_digits(significant) {
        return Ok(0);
    }
    let exponent = exponent.parse::<i32>().or(Err(NO_NUMBER))?;
    let zeros = i64::from(exponent) + whole.len() as i64 - significant.len() as i64;
    let zeros = u32::try_from(zeros).or(Err("is not a whole number"))?;
    let significant = significant.parse().unwrap_or(i128::MAX);
    Ok(significant.saturating_mul(10_i128.saturating_pow(zeros)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_exact_however_they_are_written() {
        let texts = [
            "-0",
            "+7",
            "1200.",
            "1.20e+03",
            "-1500e-2",
            "18446744073709551615.0",
        ];
        let expected = [0, 7, 1200, 1200, -15, u64::MAX.into()];
        assert_eq!(texts.map(|text| whole(text).unwrap()), expected);
        for text in ["1.5", "1e-1", "nan", "", "1e", "--1", "1e999"] {
            assert!(i64::from_decimal(text).is_err(), "{text}");
        }
    }
}
