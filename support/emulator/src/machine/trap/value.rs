//! Works out the numbers of a panic's message. The kernel need not have computed them, so that a
//! message costs it nothing.

use crate::Space;
use crate::machine::warp::Executor;
use crate::memory::{self, Buffer};
use crate::program::Term;
use crate::registers::Condition;

/// Longer strings are not shown.
const MAX_TEXT_BYTES: u64 = 4096;

/// The thread that has trapped.
pub struct Lane<'e, 'a, 'job> {
    pub executor: &'e Executor<'a, 'job>,
    pub index: usize,
}

impl Lane<'_, '_, '_> {
    pub fn holds(&self, condition: Condition) -> bool {
        self.executor.warp.registers.test(condition) >> self.index & 1 == 1
    }

    /// Bits above a value's own width mean nothing: `low` and `signed` replace them where it matters.
    pub fn value(&self, term: &Term) -> Option<u64> {
        let (name, terms): (&str, &[Term]) = match term {
            Term::Text(_) => return None,
            Term::Number(number) => return Some(*number),
            Term::Register(source) => {
                return Some(self.executor.warp.registers.read(*source)[self.index]);
            }
            Term::Predicate(condition) => return Some(self.holds(*condition).into()),
            Term::Call(name, terms) => (name, terms),
        };
        let values: Option<Vec<u64>> = terms.iter().map(|term: &Term| self.value(term)).collect();
        Some(match (name, values?.as_slice()) {
            ("low", &[a, bits @ 1..=64]) => a << (64 - bits) >> (64 - bits),
            ("signed", &[a, bits @ 1..=64]) => ((a << (64 - bits)) as i64 >> (64 - bits)) as u64,
            ("add", &[a, b]) => a.wrapping_add(b),
            ("sub", &[a, b]) => a.wrapping_sub(b),
            ("mul", &[a, b]) => a.wrapping_mul(b),
            ("div", &[a, b]) => a.checked_div(b)?,
            ("rem", &[a, b]) => a.checked_rem(b)?,
            ("and", &[a, b]) => a & b,
            ("or", &[a, b]) => a | b,
            ("xor", &[a, b]) => a ^ b,
            ("shl", &[a, b @ ..64]) => a << b,
            ("shr", &[a, b @ ..64]) => a >> b,
            ("sar", &[a, b @ ..64]) => (a as i64 >> b) as u64,
            ("min", &[a, b]) => a.min(b),
            ("max", &[a, b]) => a.max(b),
            ("select", &[condition, a, b]) => [b, a][condition as usize & 1],
            _ => return None,
        })
    }

    /// `start` is a literal or a generic address, which must not be in the thread's own memory.
    pub fn text(&self, start: &Term, length: u64) -> Option<String> {
        let address: u64 = match start {
            _ if length == 0 => return Some(String::new()),
            Term::Text(text) => return Some(text.get(..length.try_into().ok()?)?.into()),
            Term::Call(name, terms)
                if let ("select", [condition, a, b]) = (name.as_str(), &terms[..]) =>
            {
                return self.text([b, a][self.value(condition)? as usize & 1], length);
            }
            _ => self.value(start)?,
        };
        let buffer: &Buffer = memory::find(self.executor.buffers(Space::of(address)), address)?;
        if length > MAX_TEXT_BYTES.min(buffer.end().saturating_sub(address)) {
            return None;
        }
        let mut bytes: Vec<u8> = vec![0; length as usize];
        buffer.read_bytes(address - buffer.base(), &mut bytes);
        String::from_utf8(bytes).ok()
    }
}
