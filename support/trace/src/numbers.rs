//! From bits to numbers. PTX often says only how wide a value is.

use half::f16;
use serde_json::Value;
use warpwise_ptx::Type;
use warpwise_source::{Item, Language, code_of, words};

/// JavaScript would round a larger whole number, so that goes as text.
const LARGEST_EXACT: u128 = 1 << 53;

/// A type as Rust spells it. `b32` is a mixture of whole numbers and floats.
pub fn name_of(ty: Type) -> String {
    let letter: char = match ty {
        Type::Float(_) => 'f',
        Type::Signed(_) => 'i',
        Type::Unsigned(_) => 'u',
        _ => 'b',
    };
    format!("{letter}{}", ty.bits())
}

/// `None` if a byte was never written.
pub fn bits_of(bytes: &[Option<u8>]) -> Option<u64> {
    bytes
        .iter()
        .rev()
        .try_fold(0, |bits: u64, byte: &Option<u8>| {
            Some(bits << 8 | u64::from((*byte)?))
        })
}

pub fn value(ty: Type, bits: u64) -> Value {
    // By way of text, an `f32` keeps its own few digits.
    let float = |text: String| {
        (text.parse().ok().and_then(serde_json::Number::from_f64))
            .map_or(text.into(), Value::Number)
    };
    let whole = |number: i128| match number.unsigned_abs() <= LARGEST_EXACT {
        true => Value::from(number as i64),
        false => number.to_string().into(),
    };
    match ty {
        Type::Float(16) => float(f16::from_bits(bits as u16).to_f32().to_string()),
        Type::Float(32) => float(f32::from_bits(bits as u32).to_string()),
        Type::Float(_) => float(f64::from_bits(bits).to_string()),
        Type::Bits(width) if looks_like_a_float(width, bits) => value(Type::Float(width), bits),
        Type::Signed(width) | Type::Bits(width) => whole(signed(width, bits).into()),
        _ => whole(bits.into()),
    }
}

/// The type that makes the best sense of these values.
pub fn guess(width: u8, values: impl Iterator<Item = u64>) -> Type {
    let (mut has_floats, mut has_wholes): (bool, bool) = (false, false);
    for bits in values.filter(|&bits: &u64| bits != 0) {
        match signed(width, bits).unsigned_abs() {
            _ if looks_like_a_float(width, bits) => has_floats = true,
            // All ones is also the NaN with which outputs are filled.
            1 if bits != 1 && width >= 32 => {}
            size if width >= 32 && size < 1 << (width - 8) => has_wholes = true,
            _ => return Type::Unsigned(width),
        }
    }
    match (has_floats, has_wholes) {
        (true, false) => Type::Float(width),
        (true, true) => Type::Bits(width),
        (false, _) if width < 32 => Type::Unsigned(width),
        (false, _) => Type::Signed(width),
    }
}

/// The type of number in the first declaration of `name` in `item` that has one.
pub fn declared(item: &Item, name: &str) -> Option<Type> {
    let code: String = code_of(&item.text);
    code.split([',', ';', '{', '\n']).find_map(|part: &str| {
        let all: Vec<&str> = words(part).collect();
        let at: usize = all.iter().position(|&word: &&str| word == name)?;
        match Language::of(&item.file) {
            Language::Rust
                if part.contains(&format!("{name}:"))
                    || all[..at].contains(&"let") && part.contains("shared") =>
            {
                all[at + 1..].iter().find_map(|word: &&str| rust_type(word))
            }
            Language::Rust => None,
            Language::C => {
                let before: &str = part[..part.rfind(name)?].rsplit('(').next()?;
                c_type(&words(before).collect::<Vec<&str>>()).filter(|_| !before.contains('='))
            }
        }
    })
}

fn rust_type(word: &str) -> Option<Type> {
    if word == "Half" {
        return Some(Type::Float(16));
    }
    let word: String = word
        .trim_start_matches("Atomic")
        .to_lowercase()
        .replace("size", "64");
    Type::from_name(&word.replace('i', "s")).filter(|_| word.starts_with(['f', 'i', 'u']))
}

fn c_type(words: &[&str]) -> Option<Type> {
    let is_unsigned: bool = words
        .iter()
        .any(|word: &&str| word.starts_with('u') || *word == "size_t");
    let whole = |width: u8| {
        if is_unsigned {
            Type::Unsigned(width)
        } else {
            Type::Signed(width)
        }
    };
    let of_word = |word: &&str| {
        if let Some(width) = word
            .trim_start_matches('u')
            .strip_prefix("int")
            .and_then(|rest: &str| rest.strip_suffix("_t"))
        {
            return width
                .parse()
                .ok()
                .filter(|width: &u8| [8, 16, 32, 64].contains(width))
                .map(whole);
        }
        Some(
            match word
                .trim_start_matches('u')
                .trim_end_matches(['2', '3', '4'])
            {
                "half" | "__half" => Type::Float(16),
                "float" => Type::Float(32),
                "double" => Type::Float(64),
                "char" | "bool" => whole(8),
                "short" => whole(16),
                "int" => whole(32),
                "long" | "size_t" => whole(64),
                _ => return None,
            },
        )
    };
    words
        .iter()
        .find_map(of_word)
        .or(words.contains(&"unsigned").then_some(Type::Unsigned(32)))
}

fn signed(width: u8, bits: u64) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

fn looks_like_a_float(width: u8, bits: u64) -> bool {
    let number: f64 = match width {
        32 => f32::from_bits(bits as u32).into(),
        64 => f64::from_bits(bits),
        _ => return false,
    };
    let is_usual_nan: bool = [f32::NAN.to_bits().into(), f64::NAN.to_bits()].contains(&bits);
    (1e-15..1e15).contains(&number.abs())
        || number.is_infinite()
        || bits == 1 << (width - 1)
        || is_usual_nan
}
