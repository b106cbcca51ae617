//! The functions of `core` in which panics begin. All others end in one of these.

use super::{Message, template};
use crate::llvm::{Global, Instruction, Value};

/// `None` unless `call` is to one of them. The last operands are the caller's place and the callee.
pub fn message_of(call: Instruction<'_>) -> Option<Message<'_>> {
    let path: String = call.callee()?.path();
    let (name, types): (&str, &str) = path.split_once("::<").unwrap_or((&path, ""));
    let operands: Vec<Value> = call.operands();
    let bounds = |kind: &str, count: usize| {
        let numbers = operands
            .iter()
            .take(count)
            .map(|&number| Message::from(number));
        Message::call(kind, [Message::quoted("")].into_iter().chain(numbers))
    };
    Some(match (name.strip_prefix("core::")?, &operands[..]) {
        ("panicking::panic_bounds_check", _) => bounds("index", 2),
        ("slice::index::slice_index_fail", _) => bounds("range", 3),
        ("str::slice_error_fail", _) => {
            Message::quoted("a string is cut past its end, or inside a character")
        }
        ("panicking::panic_fmt" | "panicking::panic_nounwind_fmt", &[text, arguments, ..]) => {
            template::read(call, text, arguments).unwrap_or_else(Message::unknown)
        }
        ("panicking::panic" | "panicking::panic_nounwind", &[text, length, ..]) => {
            template::string("", text, length)
        }
        ("panicking::assert_failed", _) => comparison(call, types, &operands)?,
        ("result::unwrap_failed", &[text, length, error, vtable, ..]) => Message::list([
            template::string("", text, length),
            Message::quoted(": "),
            dynamic(call, error, vtable).unwrap_or_else(Message::unknown),
        ]),
        _ => return None,
    })
}

/// `assert_eq!` and `assert_ne!`. A side that is a slice takes two operands.
fn comparison<'m>(
    call: Instruction<'m>,
    types: &str,
    operands: &[Value<'m>],
) -> Option<Message<'m>> {
    let &[kind, ref sides @ .., text, arguments, _, _] = operands else {
        return None;
    };
    let operator: &str = if kind.bits()? == 0 { "==" } else { "!=" };
    let mut terms: Vec<Message> = vec![Message::quoted(&format!(
        "assertion `left {operator} right` failed"
    ))];
    if let Some(own) = template::read(call, text, arguments) {
        terms.extend([Message::quoted(": "), own]);
    }
    let types: Vec<&str> = types.strip_suffix('>')?.split(", ").collect();
    for (side, label) in ["\nleft: ", "\nright: "].into_iter().enumerate() {
        terms.push(Message::quoted(label));
        terms.push(match (types.len(), sides.len()) {
            (2, 2) => template::argument(call, sides[side], types[side], "?"),
            _ => Message::unknown(),
        });
    }
    Some(Message::list(terms))
}

/// A `&dyn Debug`.
fn dynamic<'m>(
    call: Instruction<'m>,
    address: Value<'m>,
    vtable: Value<'m>,
) -> Option<Message<'m>> {
    let mut methods = vtable.as_global()?.globals().into_iter();
    let (ty, _): (String, &str) = methods.find_map(|method: Global| template::formatter(method))?;
    Some(template::argument(call, address, &ty, "?"))
}
