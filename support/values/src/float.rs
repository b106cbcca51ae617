//! The three floats, with the infinities and NaN that a lesson's table may not have.

use half::f16;
use warpwise_harness::input::Number;

pub trait Float: Copy {
    const BYTES: usize;
    fn nearest(value: f64) -> Self;
    fn parse(text: &str) -> Option<Self>;
    fn widened(self) -> f64;
    fn text(self) -> String;
    fn to_bytes(self) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Self;
}

macro_rules! float {
    ($type:ty, $nearest:expr, $parse:expr) => {
        impl Float for $type {
            const BYTES: usize = size_of::<Self>();

            fn nearest(value: f64) -> Self {
                $nearest(value)
            }

            fn parse(text: &str) -> Option<Self> {
                $parse(text).ok()
            }

            fn widened(self) -> f64 {
                self.into()
            }

            fn text(self) -> String {
                format!("{self:?}")
            }

            fn to_bytes(self) -> Vec<u8> {
                self.to_le_bytes().into()
            }

            fn from_bytes(bytes: &[u8]) -> Self {
                Self::from_le_bytes(std::array::from_fn(|at: usize| bytes[at]))
            }
        }
    };
}
float!(f16, nearest_half, |text: &str| text
    .parse()
    .map(nearest_half));
float!(f32, |value: f64| value as f32, str::parse);
float!(f64, f64::from, str::parse);

/// `half` drops the low 32 bits unseen, which would make a tie of what is just past one.
fn nearest_half(value: f64) -> f16 {
    let sticky: u64 = u64::from(value.to_bits() as u32 != 0) << 32;
    f16::from_f64(f64::from_bits(value.to_bits() | sticky))
}

/// `nan` and `inf` count only where they are meant, not where a number overflows.
#[derive(Clone, Copy)]
pub struct AnyFloat<T>(pub T);

impl<T: Float> AnyFloat<T> {
    fn unless_overflowed(value: T, was_finite: bool) -> Result<Self, String> {
        match was_finite && !value.widened().is_finite() {
            true => Err(format!("is too large for a {}-bit float", 8 * T::BYTES)),
            false => Ok(Self(value)),
        }
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

impl<T: Float> Number for AnyFloat<T> {
    fn from_decimal(text: &str) -> Result<Self, String> {
        let value: T = T::parse(text).ok_or("is not a number")?;
        Self::unless_overflowed(value, text.contains(|c: char| c.is_ascii_digit()))
    }

    fn from_whole(value: i128) -> Result<Self, String> {
        match u32::try_from(value.unsigned_abs()) {
            Ok(_) => Self::from_real(value as f64),
            // By way of an `f64` it would be rounded twice.
            Err(_) => Self::from_decimal(&value.to_string()),
        }
    }

    fn from_real(value: f64) -> Result<Self, String> {
        Self::unless_overflowed(T::nearest(value), value.is_finite())
    }
}
