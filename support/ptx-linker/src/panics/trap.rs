//! A trap as inline assembly, whose operands are its condition and its message's values.

use super::Message;
use crate::llvm::{Instruction, Module, Value};

/// How the line begins that describes a panic.
pub const COMMENT: &str = "// panic";

/// Until the end, the message follows this: LLVM prices assembly by how its statements begin.
const DRAFT: &str = "trap; // draft ";

#[derive(Clone, Copy)]
pub struct Guard<'m> {
    pub predicate: Value<'m>,
    /// The value for which the check fails.
    pub fails_on: bool,
}

#[derive(Clone)]
pub struct Trap<'m> {
    pub guard: Option<Guard<'m>>,
    pub message: Message<'m>,
}

impl<'m> Trap<'m> {
    pub fn of(instruction: Instruction<'m>) -> Option<Self> {
        let Some(assembly) = instruction.assembly() else {
            let (guard, message): (Option<Guard>, Message) = Default::default();
            return (instruction.callee()?.name() == "llvm.trap")
                .then_some(Self { guard, message });
        };
        let (prefix, text): (&str, &str) = assembly.split_once(DRAFT)?;
        let operands: Vec<Value> = instruction.operands();
        let guard: Option<Guard> = (!prefix.is_empty()).then(|| Guard {
            predicate: operands[0],
            fails_on: !prefix.contains('!'),
        });
        let message: Message =
            Message::from_assembly(text, &operands[usize::from(guard.is_some())..]);
        Some(Self { guard, message })
    }

    /// Those that have a message.
    pub fn all_described(module: &'m Module) -> impl Iterator<Item = (Instruction<'m>, Self)> {
        let traps = module
            .instructions()
            .filter_map(|one: Instruction<'m>| Some((one, Self::of(one)?)));
        traps.filter(|(_, trap): &(Instruction, Self)| !trap.message.0.is_empty())
    }

    /// Inserts it before `place`, on the line of `origin`.
    pub fn insert(self, place: Instruction<'m>, origin: Instruction<'m>) {
        let text: Message = Message::chain([prefix(self.guard), Message::raw(DRAFT), self.message]);
        emit(&text, self.guard, place, origin);
    }

    pub fn replace(self, old: Instruction<'m>) {
        self.insert(old, old);
        old.remove();
    }

    /// Replaces `old` with its last form: a comment for each of `traps`, and one instruction for all.
    pub fn finish(old: Instruction<'m>, guard: Option<Guard<'m>>, traps: &[Self]) {
        let comment = |trap: &Self| {
            let condition: Option<Guard> = trap.guard.filter(|_: &Guard| traps.len() > 1);
            Message::chain([
                Message::raw(COMMENT),
                condition.map_or_else(Message::default, |guard: Guard<'m>| {
                    guard.written(" if ", "")
                }),
                Message::raw(": "),
                trap.message.clone(),
                Message::raw("\n\t"),
            ])
        };
        let comments = traps
            .iter()
            .filter(|trap: &&Self| !trap.message.0.is_empty())
            .map(comment);
        emit(
            &Message::chain(comments.chain([prefix(guard), Message::raw("trap;")])),
            guard,
            old,
            old,
        );
        old.remove();
    }
}

impl<'m> Guard<'m> {
    fn written(self, before: &str, after: &str) -> Message<'m> {
        let negation: &str = if self.fails_on { "" } else { "!" };
        let before: Message = Message::raw(format!("{before}{negation}"));
        Message::chain([before, self.predicate.into(), Message::raw(after)])
    }
}

fn prefix(guard: Option<Guard<'_>>) -> Message<'_> {
    guard.map_or_else(Message::default, |guard: Guard| guard.written("@", " "))
}

fn emit<'m>(
    text: &Message<'m>,
    guard: Option<Guard>,
    place: Instruction<'m>,
    origin: Instruction<'m>,
) {
    let call: Instruction =
        origin.add_assembly_before(place, &text.assembly(), &text.values(), false);
    call.add_call_attribute("nomerge");
    if guard.is_none() {
        // So that the optimiser treats it as it would a bare trap.
        call.take_attributes_of(call.module().intrinsic("llvm.trap"));
    }
}
