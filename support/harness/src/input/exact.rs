//! From decimal text or a binary number to a number of any type, with no detour through a narrower one.

pub trait Number: Copy {
    /// `text` is written as in Rust or C. The error continues "…, which".
    fn from_decimal(text: &str) -> Result<Self, String>;
    fn from_whole(value: i128) -> Result<Self, String>;
    fn from_real(value: f64) -> Result<Self, String>;
}

const NO_NUMBER: &str = "is not a number";
const NOT_WHOLE: &str = "is not a whole number";

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Number for $type {
            fn from_decimal(text: &str) -> Result<Self, String> {
                match text.parse::<Self>() {
                    Ok(value) if value.is_finite() => Ok(value),
                    Ok(_) if has_digits(text) => Err(too_large::<Self>()),
                    _ => Err(NO_NUMBER.to_owned()),
                }
            }

            fn from_whole(value: i128) -> Result<Self, String> {
                Ok(value as Self)
            }

            fn from_real(value: f64) -> Result<Self, String> {
                match value as Self {
                    rounded if rounded.is_finite() => Ok(rounded),
                    _ if value.is_finite() => Err(too_large::<Self>()),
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
                Self::from_whole(whole(text)?)
            }

            fn from_whole(value: i128) -> Result<Self, String> {
                let range = || format!("is outside the range {} to {}", Self::MIN, Self::MAX);
                value.try_into().ok().ok_or_else(range)
            }

            fn from_real(value: f64) -> Result<Self, String> {
                match value.fract() {
                    0.0 => Self::from_whole(value as i128),
                    _ if value.is_finite() => Err(NOT_WHOLE.to_owned()),
                    _ => Err(NO_NUMBER.to_owned()),
                }
            }
        }
    )*};
}
integers!(i8, u8, i16, u16, i32, u32, i64, u64);

fn too_large<Float>() -> String {
    format!("is too large for a {}-bit float", 8 * size_of::<Float>())
}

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
    let zeros = u32::try_from(zeros).or(Err(NOT_WHOLE))?;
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
