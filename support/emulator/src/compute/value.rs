//! Reading and writing the bits of a register as numbers.

use warpwise_ptx::Type;

/// A Rust type that stands for a PTX type.
pub trait Value: Copy + 'static {
    const TYPE: Type;

    fn from_register(bits: u64) -> Self;

    /// A signed integer is extended by its sign, in case the register is wider.
    fn to_register(self) -> u64;
}

macro_rules! integer_values {
    ($($rust:ty: $ptx:expr),*) => {$(
        impl Value for $rust {
            const TYPE: Type = $ptx(<$rust>::BITS as u8);

            #[inline(always)]
            fn from_register(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn to_register(self) -> u64 {
                self as u64
            }
        }
    )*};
}
integer_values!(u8: Type::Unsigned, u16: Type::Unsigned, u32: Type::Unsigned, u64: Type::Unsigned);
integer_values!(i8: Type::Signed, i16: Type::Signed, i32: Type::Signed, i64: Type::Signed);

impl Value for f32 {
    const TYPE: Type = Type::Float(32);

    #[inline(always)]
    fn from_register(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    /// Single-precision arithmetic on a GPU gives just one NaN.
    #[inline(always)]
    fn to_register(self) -> u64 {
        u64::from(if self.is_nan() {
            0x7FFF_FFFF
        } else {
            self.to_bits()
        })
    }
}

impl Value for f64 {
    const TYPE: Type = Type::Float(64);

    #[inline(always)]
    fn from_register(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    #[inline(always)]
    fn to_register(self) -> u64 {
        self.to_bits()
    }
}

/// Makes the bits of a subnormal `f32` a zero of the same sign.
#[inline(always)]
pub fn flush(bits: u32) -> u32 {
    if bits & f32::INFINITY.to_bits() == 0 {
        bits & 1 << 31
    } else {
        bits
    }
}

/// An integer type that is known only at run time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Integer {
    pub bits: u32,
    pub is_signed: bool,
}

impl Integer {
    /// Any type that is not a signed integer counts as unsigned.
    pub fn of(ty: Type) -> Self {
        Self {
            bits: ty.bits(),
            is_signed: matches!(ty, Type::Signed(_)),
        }
    }

    #[inline(always)]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// Extends the low bits of a register to all 64.
    #[inline(always)]
    pub fn extend(self, register: u64) -> u64 {
        let sign = u64::from(self.is_signed) << (self.bits - 1);
        (register & self.mask() ^ sign).wrapping_sub(sign)
    }

    /// The number in a register.
    pub fn read(self, register: u64) -> i128 {
        let extended = self.extend(register);
        if self.is_signed {
            (extended as i64).into()
        } else {
            extended.into()
        }
    }

    /// The nearest number that this type can hold, as a register.
    pub fn saturate(self, number: i128) -> u64 {
        let max = i128::from(self.mask() >> u32::from(self.is_signed));
        number.clamp(if self.is_signed { -max - 1 } else { 0 }, max) as u64
    }
}

/// Evaluates `$body` with `$T` as the Rust type of an [`Integer`] of 16 bits or more.
macro_rules! with_integer {
    ($integer:expr, $T:ident => $body:expr) => {
        match ($integer.bits, $integer.is_signed) {
            (16, false) => {
                type $T = u16;
                $body
            }
            (16, true) => {
                type $T = i16;
                $body
            }
            (32, false) => {
                type $T = u32;
                $body
            }
            (32, true) => {
                type $T = i32;
                $body
            }
            (_, false) => {
                type $T = u64;
                $body
            }
            (_, true) => {
                type $T = i64;
                $body
            }
        }
    };
}
pub(crate) use with_integer;

/// Evaluates `$body` with `$T` as `f32` or `f64`, by a type's width.
macro_rules! with_float {
    ($ty:expr, $T:ident => $body:expr) => {
        if $ty.bits() == 32 {
            type $T = f32;
            $body
        } else {
            type $T = f64;
            $body
        }
    };
}
pub(crate) use with_float;
