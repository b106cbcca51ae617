//! The emulator's budgets, by the names that `--budget` and the emulator's own messages use.

use std::str::FromStr;

use warpwise_emulator::Budgets;

type Field = fn(&mut Budgets) -> &mut u64;

const FIELDS: [(&str, Field); 9] = [
    ("block_instructions", |all| &mut all.block_instructions),
    ("launch_instructions", |all| &mut all.launch_instructions),
    ("waiting_instructions", |all| &mut all.waiting_instructions),
    ("memory_bytes", |all| &mut all.memory_bytes),
    ("heap_bytes", |all| &mut all.heap_bytes),
    ("stack_bytes", |all| &mut all.stack_bytes),
    ("resident_bytes", |all| &mut all.resident_bytes),
    ("printed_bytes", |all| &mut all.printed_bytes),
    ("checker_bytes", |all| &mut all.checker_bytes),
];

/// One `NAME=N`.
#[derive(Clone, Copy)]
pub struct Budget {
    field: Field,
    amount: u64,
}

impl Budget {
    pub fn apply_to(self, budgets: &mut Budgets) {
        *(self.field)(budgets) = self.amount;
    }

    /// The budget that a message of the emulator speaks of.
    pub fn named_in(message: &str) -> Option<&'static str> {
        let mut names = FIELDS.iter().map(|(name, _)| *name);
        names.find(|name| message.contains(&format!("`{name}`")))
    }
}

impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, amount) = text.split_once('=').ok_or("expected NAME=N")?;
        let Some(&(_, field)) = FIELDS.iter().find(|(known, _)| *known == name) else {
            let names = FIELDS.map(|(name, _)| name);
            return Err(format!("the budgets are {}", names.join(", ")));
        };
        let amount = amount.parse().or(Err("expected a whole number after ="))?;
        Ok(Self { field, amount })
    }
}
