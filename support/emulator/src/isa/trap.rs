//! `trap` and `brkpt`.

use warpwise_ptx::{self as syntax, Operand};

use crate::decode::{Decoded, Decoder};
use crate::program::{Op, Panic, Term, Trap};
use crate::registers::Condition;

pub fn trap(d: &mut Decoder) -> Decoded {
    d.take("uni");
    let mut panics: Vec<Option<Panic>> = Vec::new();
    while let Some(Operand::Panic(comment)) = d.peek_operand() {
        d.operand()?;
        panics.push(panic(d, comment));
    }
    // A GPU reads no comment, so one that makes no sense must not refuse the kernel.
    let panics: Option<Vec<Panic>> = panics.into_iter().collect();
    d.emit_for_path(Op::Trap(Trap {
        panics: panics.unwrap_or_default(),
    }));
    Ok(())
}

fn panic<'m>(d: &mut Decoder<'_, 'm>, comment: &'m syntax::Panic) -> Option<Panic> {
    let condition: Condition = match &comment.condition {
        None => Condition::ALWAYS,
        Some(Operand::Name(name)) => d.frame.predicate(name).ok()?.into(),
        Some(Operand::Not(name)) => Condition::from(d.frame.predicate(name).ok()?).negated_if(true),
        Some(_) => return None,
    };
    let message: Vec<Term> = terms(d, &comment.message)?;
    Some(Panic { condition, message })
}

fn terms<'m>(d: &mut Decoder<'_, 'm>, written: &'m [syntax::Term]) -> Option<Vec<Term>> {
    let term = |term: &'m syntax::Term| {
        Some(match term {
            syntax::Term::Text(text) => Term::Text(text.clone()),
            syntax::Term::Number(number) => Term::Number(*number),
            syntax::Term::Call(name, inner) => Term::Call(name.clone(), terms(d, inner)?),
            syntax::Term::Register(name) => match d.frame.predicate(name) {
                Ok(predicate) => Term::Predicate(predicate.into()),
                // Only a declared one: reading a special register would add an operation.
                Err(_) if d.frame.register(name).is_err() => return None,
                Err(_) => Term::Register(d.register_source(name).ok()?),
            },
        })
    };
    written.iter().map(term).collect()
}
