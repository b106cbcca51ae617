//! Reads a `fmt::Arguments` at compile time. `core::fmt` documents its layout, which is that of the
//! one compiler that we accept.

use std::iter;

use llvm_sys::LLVMOpcode::LLVMStore;

use super::Message;
use crate::llvm::{Global, Instruction, Scalar, Value};

/// An argument is the address of a value, and then a function that formats it.
const WORD: u64 = 8;

/// Each trait of `core::fmt`, and how a format string asks for it.
const STYLES: [(&str, &str); 8] = [
    ("Display", ""),
    ("Debug", "?"),
    ("LowerHex", "x"),
    ("UpperHex", "X"),
    ("Octal", "o"),
    ("Binary", "b"),
    ("LowerExp", "e"),
    ("UpperExp", "E"),
];

/// `arguments` points to an array. If it is an odd number instead, `template` is plain text.
pub fn read<'m>(
    call: Instruction<'m>,
    template: Value<'m>,
    arguments: Value<'m>,
) -> Option<Message<'m>> {
    let text = |bytes: &[u8]| Message::quoted(&String::from_utf8_lossy(bytes));
    let bytes: Vec<u8> = template.literal()?;
    if let Some(tagged) = arguments.bits().filter(|bits: &u64| bits % 2 == 1) {
        return Some(text(bytes.get(..tagged as usize / 2)?));
    }
    let (mut rest, mut terms, mut position): (&[u8], Vec<Message>, u64) = (&bytes, Vec::new(), 0);
    loop {
        let length: u64 = match number(&mut rest, 1)? {
            0 => return Some(Message::list(terms)),
            short @ ..0x80 => short,
            0x80 => number(&mut rest, 2)?,
            present => {
                let mut field = |bit: u64, bytes: usize| {
                    (present & bit != 0)
                        .then(|| number(&mut rest, bytes))
                        .flatten()
                };
                let (flags, width, precision): (Option<u64>, Option<u64>, Option<u64>) =
                    (field(1, 4), field(2, 2), field(4, 2));
                position = field(8, 2).unwrap_or(position);
                // A width or a precision that is itself an argument is left out.
                let width: Option<u64> = width.filter(|_: &u64| present & 16 == 0);
                let precision: Option<u64> = (present & 32 == 0).then_some(precision.unwrap_or(0));
                let options: String = flags
                    .map(|flags: u64| options(flags, width, precision))
                    .unwrap_or_default();
                terms.push(
                    placeholder(call, arguments, position, &options)
                        .unwrap_or_else(Message::unknown),
                );
                position += 1;
                continue;
            }
        };
        terms.push(text(rest.split_off(..length as usize)?));
    }
}

/// Little-endian.
fn number(rest: &mut &[u8], bytes: usize) -> Option<u64> {
    let digits = rest.split_off(..bytes)?.iter();
    Some(digits.rfold(0, |number: u64, &byte: &u8| number << 8 | u64::from(byte)))
}

/// As a format string has them after the colon.
fn options(flags: u64, width: Option<u64>, precision: Option<u64>) -> String {
    let has = |bit: u32| flags >> bit & 1 == 1;
    let mut text: String = String::new();
    if let Some(&side) = ['<', '>', '^'].get(flags as usize >> 29 & 3) {
        text.extend([
            char::from_u32(flags as u32 & 0x1F_FFFF).unwrap_or(' '),
            side,
        ]);
    }
    let marks = |marks: &[(u32, char)]| -> String {
        let set = marks.iter().filter(|(bit, _): &&(u32, char)| has(*bit));
        set.map(|(_, mark): &(u32, char)| mark).collect()
    };
    text += &marks(&[(21, '+'), (23, '#'), (24, '0')]);
    text.extend(width.map(|width: u64| width.to_string()));
    text.extend(
        precision
            .filter(|_: &u64| has(28))
            .map(|precision: u64| format!(".{precision}")),
    );
    text + &marks(&[(25, 'x'), (26, 'X')])
}

fn placeholder<'m>(
    call: Instruction<'m>,
    arguments: Value<'m>,
    position: u64,
    options: &str,
) -> Option<Message<'m>> {
    let (array, start): (Value, u64) = arguments.base_and_offset();
    let word = |index: u64| {
        let earlier = iter::successors(call.previous(), |one: &Instruction<'m>| one.previous());
        let mut stores = earlier
            .filter(|one: &Instruction| one.opcode() == LLVMStore)
            .map(Instruction::operands);
        let store: Vec<Value> = stores.find(|store: &Vec<Value>| {
            store[1].base_and_offset() == (array, start + index * WORD)
        })?;
        Some(store[0])
    };
    let (ty, style): (String, &str) = formatter(word(2 * position + 1)?.as_global()?)?;
    Some(argument(
        call,
        word(2 * position)?,
        &ty,
        &format!("{options}{style}"),
    ))
}

/// The type and the style of `<u32 as core::fmt::Debug>::fmt`.
pub fn formatter(function: Global) -> Option<(String, &'static str)> {
    let path: String = function.path();
    let (ty, of_trait): (&str, &str) = path
        .strip_prefix('<')?
        .strip_suffix(">::fmt")?
        .rsplit_once(" as core::fmt::")?;
    let (_, style): (&str, &str) = STYLES
        .into_iter()
        .find(|(name, _): &(&str, &str)| *name == of_trait)?;
    Some((ty.into(), style))
}

/// The value at `address`. Only its own code could format a type that is not `core`'s, so that gets its name.
pub fn argument<'m>(
    call: Instruction<'m>,
    address: Value<'m>,
    ty: &str,
    options: &str,
) -> Message<'m> {
    primitive(call, address, ty, options).unwrap_or_else(|| {
        let name: &str = ty.split('<').next().unwrap_or(ty);
        match name
            .rsplit("::")
            .next()
            .filter(|_: &&str| !name.contains(['[', '(']))
        {
            Some(name) => Message::quoted(&format!("{{{name}}}")),
            None => Message::unknown(),
        }
    })
}

fn primitive<'m>(
    call: Instruction<'m>,
    address: Value<'m>,
    ty: &str,
    options: &str,
) -> Option<Message<'m>> {
    let load = |word: u64, ty: Scalar| call.load_before(address, word * WORD, ty);
    let words: &[Scalar] = match ty {
        "u8" | "i8" | "bool" => &[Scalar::Integer(8)],
        "u16" | "i16" => &[Scalar::Integer(16)],
        "u32" | "i32" | "char" => &[Scalar::Integer(32)],
        "u64" | "i64" | "usize" | "isize" => &[Scalar::Integer(64)],
        "u128" | "i128" => &[Scalar::Integer(64); 2],
        "f32" => &[Scalar::F32],
        "f64" => &[Scalar::F64],
        "&str" => {
            return Some(string(
                options,
                load(0, Scalar::Pointer)?,
                load(1, Scalar::Integer(64))?,
            ));
        }
        _ => {
            let target: &str = ty.strip_prefix("&mut ").or_else(|| ty.strip_prefix('&'))?;
            return primitive(call, load(0, Scalar::Pointer)?, target, options);
        }
    };
    let mut terms: Vec<Message> = vec![Message::quoted(options)];
    for (word, &scalar) in (0..).zip(words) {
        terms.push(load(word, scalar)?.into());
    }
    Some(Message::call(ty, terms))
}

pub fn string<'m>(options: &str, text: Value<'m>, length: Value<'m>) -> Message<'m> {
    match text
        .literal()
        .filter(|bytes: &Vec<u8>| options.is_empty() && length.bits() == Some(bytes.len() as u64))
    {
        Some(bytes) => Message::quoted(&String::from_utf8_lossy(&bytes)),
        None => Message::call(
            "str",
            [Message::quoted(options), text.into(), length.into()],
        ),
    }
}
