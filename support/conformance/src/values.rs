//! The values that operands take. Each list has its most telling values first, because an
//! instruction with several operands has room only for the start of each.

use crate::float::Format;
use crate::random::Random;

#[derive(Clone, Copy)]
pub enum Kind {
    Predicate,
    Integer {
        bits: u32,
    },
    Float(Format),
    /// Two 16-bit floats in a word.
    Pair(Format),
    /// A double word of ordinary floats. One NaN would spoil a whole row of a product.
    Entries(Format),
    /// Bits with no edges worth trying, for instructions that only move them.
    Noise {
        bits: u32,
    },
    /// An `f64` that is 1, or a NaN of either kind and sign.
    Nan,
    /// A 32-bit operand that takes only these values.
    Listed(&'static [u64]),
}

const NANS: &[u64] = &[
    0x3FF0 << 48,
    0x7FF9 << 48,
    0xFFFA << 48,
    0x7FF3 << 48,
    0xFFF4 << 48,
];
const SHIFTS: &[u64] = &[
    0,
    5,
    32,
    31,
    64,
    257,
    0xFFFF_FFFF,
    16,
    1,
    33,
    63,
    15,
    8,
    24,
    65,
    255,
    256,
];
const LANES: &[u64] = &[0, 1, 2, 5, 16, 31, 32, 37];
/// The last lane to read from, and above it the lane bits that name a segment of the warp.
const CLAMPS: &[u64] = &[0x1F, 0, 0x181F, 0x1800, 0x100F, 0x0A13];
const SMALL: &[u64] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
const TEXEL_INDICES: &[u64] = &[
    0,
    1,
    2,
    3,
    4,
    5,
    7,
    8,
    15,
    16,
    31,
    32,
    0x7FFF_FFFF,
    0xFFFF_FFFF,
];

impl Kind {
    /// `name` is a PTX type, or one of the words below.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "pred" => Self::Predicate,
            "f16" => Self::Float(Format::F16),
            "bf16" => Self::Float(Format::BF16),
            "f16x2" => Self::Pair(Format::F16),
            "bf16x2" => Self::Pair(Format::BF16),
            "f16s" => Self::Entries(Format::F16),
            "bf16s" => Self::Entries(Format::BF16),
            "f32s" | "tf32s" => Self::Entries(Format::F32),
            "f64s" => Self::Entries(Format::F64),
            "f32" => Self::Float(Format::F32),
            "f64" => Self::Float(Format::F64),
            // No register is narrower than 16 bits.
            "b8" | "u8" | "s8" | "b16" | "u16" | "s16" => Self::Integer { bits: 16 },
            "b32" | "u32" | "s32" => Self::Integer { bits: 32 },
            "b64" | "u64" | "s64" => Self::Integer { bits: 64 },
            "noise16" => Self::Noise { bits: 16 },
            "noise32" => Self::Noise { bits: 32 },
            "noise64" => Self::Noise { bits: 64 },
            "nan64" => Self::Nan,
            "shift" => Self::Listed(SHIFTS),
            "lane" => Self::Listed(LANES),
            "clamp" => Self::Listed(CLAMPS),
            "small" => Self::Listed(SMALL),
            "texel" => Self::Listed(TEXEL_INDICES),
            _ => return None,
        })
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Predicate => 1,
            Self::Integer { bits } | Self::Noise { bits } => bits,
            Self::Float(format) => format.bits(),
            Self::Nan | Self::Entries(_) => 64,
            Self::Listed(_) | Self::Pair(_) => 32,
        }
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub fn edges(self) -> Vec<u64> {
        let all = match self {
            Self::Predicate => vec![0, 1],
            Self::Integer { bits } => integer_edges(bits),
            Self::Float(format) => float_edges(format),
            Self::Pair(format) => {
                let halves: Vec<u64> = float_edges(format);
                let highs = halves.iter().cycle().skip(3);
                (halves.iter().zip(highs))
                    .map(|(low, high): (&u64, &u64)| low | high << 16)
                    .collect()
            }
            Self::Entries(_) => Vec::new(),
            Self::Noise { .. } => vec![0x0123_4567_7654_3210, 0xFEDC_BA98_89AB_CDEF],
            Self::Nan => NANS.to_vec(),
            Self::Listed(values) => values.to_vec(),
        };
        let mut distinct = Vec::new();
        for value in all.into_iter().map(|value| value & self.mask()) {
            if !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        distinct
    }

    /// An ordinary value.
    pub fn draw(self, random: &mut Random) -> u64 {
        let bits = random.bits() & self.mask();
        match self {
            Self::Predicate | Self::Noise { .. } => bits,
            Self::Integer { bits: width } => bits >> random.pick(&[0, 0, 3, width / 2]),
            Self::Float(format) => {
                let power = random.pick(&[-9, -3, -1, 0, 0, 1, 2, 4, 6, 13]);
                bits & !format.infinity() | format.power_of_two(power)
            }
            Self::Pair(format) | Self::Entries(format) => (0..self.bits() / format.bits())
                .map(|at: u32| Self::Float(format).draw(random) << (at * format.bits()))
                .sum(),
            Self::Nan => random.pick(NANS),
            Self::Listed(values) => random.pick(values),
        }
    }
}

fn integer_edges(bits: u32) -> Vec<u64> {
    let (sign, mixed) = (1 << (bits - 1), 0x9E37_79B9_7F4A_7C15 >> (64 - bits));
    let mut edges = vec![
        0,
        u64::MAX,
        sign,
        sign - 1,
        mixed,
        1,
        7,
        !6,
        2,
        sign + 1,
        0x80,
        0x7F,
    ];
    for width in [7, 8, 15, 16, 23, 24, 31, 32] {
        let limit = 1u64 << width;
        edges.extend([limit - 1, limit, limit.wrapping_neg(), !limit]);
    }
    // Halfway between two floats of each precision, with an even and an odd one below.
    for precision in [8, 11, 24, 53] {
        let limit = 1u64 << precision;
        edges.extend([limit + 1, limit + 3, (limit + 3).wrapping_neg()]);
    }
    // Halfway to an `f16` infinity, and two that go wrong if they are rounded twice.
    edges.extend([65520, (1 << 30) + (1 << 22) + 1, (1 << 62) + (1 << 38) + 1]);
    edges
}

fn float_edges(format: Format) -> Vec<u64> {
    let (minus, infinity, one) = (format.sign(), format.infinity(), format.power_of_two(0));
    let (least_normal, greatest) = (1 << format.fraction_bits, infinity - 1);
    let half_ulp = format.power_of_two(-1 - format.fraction_bits as i32);
    let quiet_nan = infinity | format.quiet_bit();
    let mut edges = vec![
        0,
        one + 1,
        minus | one,
        infinity,
        quiet_nan | 0x15 << (format.fraction_bits - 6) | 1,
        minus | (least_normal - 1),
        greatest,
        minus,
        minus | infinity | format.quiet_bit() >> 1 | 3,
        minus | infinity,
        one,
        one - 1,
        half_ulp,
        least_normal,
        1,
        minus | greatest,
        minus | least_normal | 1,
    ];
    edges.extend(
        [3.0, 0.5, -1.0 / 3.0]
            .into_iter()
            .filter_map(|n| format.truncate(n)),
    );
    edges.extend([minus | quiet_nan, infinity | 1]);
    for threshold in thresholds().filter_map(|number| format.truncate(number)) {
        edges.extend([threshold, minus | threshold]);
    }
    edges
}

/// Where a conversion to a narrower type ties, overflows or underflows.
fn thresholds() -> impl Iterator<Item = f64> {
    let two_to = |power: i32| f64::from_bits(((1023 + power) as u64) << 52);
    let ties = [
        0.5, 1.5, 2.5, 127.5, 128.5, 255.5, 32767.5, 65520.0, 65535.5,
    ];
    let powers = [-150, -127, -25, 31, 32, 63, 64, 127].map(two_to);
    let above_one = [-8, -11, -24].map(|power| 1.0 + two_to(power));
    let others = [
        two_to(31) - 0.5,
        two_to(32) - 0.5,
        1.0 + two_to(-11) + two_to(-40),
        1.5 * two_to(-24),
        1.5 * two_to(-149),
        two_to(-126) - two_to(-151),
        two_to(128) - two_to(103),
        130.0,
    ];
    ties.into_iter()
        .chain(powers)
        .chain(above_one)
        .chain(others)
}
