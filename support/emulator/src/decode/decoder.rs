//! Decoding one instruction: its modifiers, and the operations that come of it.

use warpwise_ptx::{Operand, Type};

use super::Decoded;
use super::frame::Frame;
use super::linker::Linker;
use crate::compute::{Compute, Integer};
use crate::program::{Cell, Flow, Instruction, Op, Origin, Spread};
use crate::registers::{Condition, Predicate, Register, Source};

const MAX_MODIFIERS: usize = 16;
const MAX_OPERATIONS: usize = 1 << 20;

/// Hands out an instruction's modifiers and operands. Any that are left over refuse it, so nothing
/// is silently ignored.
pub struct Decoder<'a, 'm> {
    /// The opcode with all its modifiers.
    pub name: &'m str,
    pub opcode: &'m str,
    /// Whether `f32` operands that are subnormal read as zero.
    pub flushes: bool,
    pub linker: &'a mut Linker<'m>,
    pub frame: &'a mut Frame<'m>,
    pub operands: &'m [Operand],
    pub guard: Condition,
    modifiers: Vec<&'m str>,
    /// What all the instruction's operations have in common.
    pub origin: &'a Origin,
    /// The registers among the operands so far, and for results the bits that they have.
    pub(super) reads: Vec<Cell>,
    pub(super) writes: Vec<(Cell, u64)>,
    first_operation: usize,
    scratches: u32,
}

impl<'a, 'm> Decoder<'a, 'm> {
    pub fn new(
        linker: &'a mut Linker<'m>,
        frame: &'a mut Frame<'m>,
        instruction: &'m warpwise_ptx::Instruction,
        origin: &'a Origin,
    ) -> Decoded<Self> {
        let mut parts = instruction.name.split('.');
        let mut decoder = Self {
            name: &instruction.name,
            opcode: parts.next().unwrap_or_default(),
            flushes: false,
            first_operation: linker.code.len(),
            linker,
            frame,
            operands: &instruction.operands,
            guard: Condition::ALWAYS,
            modifiers: parts.collect(),
            origin,
            reads: Vec::new(),
            writes: Vec::new(),
            scratches: 0,
        };
        if decoder.modifiers.len() > MAX_MODIFIERS {
            return Err("it has too many modifiers".into());
        }
        if let Some(guard) = &instruction.guard {
            decoder.guard = decoder.condition_of(guard)?;
            decoder.reads.clear();
        }
        Ok(decoder)
    }

    pub fn finish(self, spread: Spread) -> Decoded {
        if let Some(modifier) = self.modifiers.first() {
            return Err(format!("`.{modifier}` is not supported here"));
        } else if !self.operands.is_empty() {
            return Err("it has too many operands".into());
        } else if self.linker.code.len() > MAX_OPERATIONS {
            return Err(format!(
                "the kernel is longer than {MAX_OPERATIONS} operations"
            ));
        }
        let operations: &[Instruction] = &self.linker.code[self.first_operation..];
        let computes = |one: &Instruction| matches!(one.op, Op::Compute(_) | Op::Special(..));
        if !operations.is_empty() && operations.iter().all(computes) {
            self.linker.origins[self.first_operation].flow = Some(Box::new(Flow {
                reads: self.reads,
                writes: self.writes,
                spread,
                operations: operations.len() as u32,
            }));
        }
        Ok(())
    }

    /// Takes the modifier `name`, if the instruction has it.
    pub fn take(&mut self, name: &str) -> bool {
        self.take_with(|modifier| (modifier == name).then_some(()))
            .is_some()
    }

    /// Takes the first modifier that is one of `names`.
    pub fn take_any(&mut self, names: &[&str]) -> Option<&'m str> {
        self.take_with(|modifier| names.contains(&modifier).then_some(modifier))
    }

    pub fn require_any(&mut self, names: &[&str]) -> Decoded<&'m str> {
        self.take_any(names)
            .ok_or_else(|| format!("it needs one of .{}", names.join(", .")))
    }

    pub fn take_with<T>(&mut self, meaning: impl Fn(&'m str) -> Option<T>) -> Option<T> {
        let mut modifiers = self.modifiers.iter().enumerate();
        let (position, value) = modifiers.find_map(|(at, name)| Some((at, meaning(name)?)))?;
        self.modifiers.remove(position);
        Some(value)
    }

    pub fn take_type(&mut self) -> Decoded<Type> {
        match self.take_with(Type::from_name) {
            Some(Type::Bits(128) | Type::Opaque) | None => self.unsupported_type(),
            Some(ty) => Ok(ty),
        }
    }

    /// Takes the next type, which must be an integer of 16 bits or more.
    pub fn take_integer(&mut self) -> Decoded<Integer> {
        match self.take_type()? {
            ty @ (Type::Bits(16..) | Type::Unsigned(16..) | Type::Signed(16..)) => {
                Ok(Integer::of(ty))
            }
            _ => self.unsupported_type(),
        }
    }

    pub fn has_float_type(&self) -> bool {
        self.modifiers
            .iter()
            .any(|name| matches!(*name, "f32" | "f64"))
    }

    pub fn unsupported_type<T>(&self) -> Decoded<T> {
        Err(format!("`{}` is not supported for this type", self.opcode))
    }

    /// Adds an operation under the instruction's guard.
    pub fn emit(&mut self, op: Op) {
        self.emit_if(self.guard, op);
    }

    pub fn compute(&mut self, compute: Compute) {
        self.emit(Op::Compute(compute));
    }

    pub fn emit_if(&mut self, guard: Condition, op: Op) {
        self.linker.origins.push(Origin {
            location: self.origin.location.clone(),
            is_counted: self.linker.code.len() == self.first_operation,
            flow: None,
            ..*self.origin
        });
        self.linker.code.push(Instruction { guard, op });
    }

    /// Adds an operation that acts on a whole path, so a guard becomes a branch around it.
    pub fn emit_for_path(&mut self, op: Op) {
        if self.guard == Condition::ALWAYS {
            return self.emit(op);
        }
        let skip = self.frame.new_label();
        self.emit_if(
            self.guard.negated_if(true),
            Op::Branch {
                target: skip,
                rejoin: None,
            },
        );
        self.emit_if(Condition::ALWAYS, op);
        self.frame.labels[skip as usize] = self.linker.next_pc();
    }

    pub fn constant(&mut self, bits: u64) -> Source {
        self.linker.constant(bits)
    }

    /// A register for use within this instruction.
    pub fn scratch(&mut self) -> Register {
        self.scratches += 1;
        self.frame.scratch_register(self.scratches)
    }

    /// As [`Self::scratch`], for a value that the checker follows: write it with [`Self::trace`].
    pub fn temporary(&mut self) -> Register {
        self.scratches += 1;
        self.frame.temporary(self.scratches)
    }

    /// Adds a computation to an instruction that does more than compute.
    pub fn trace(&mut self, into: &[Register], from: &[Source], spread: Spread, compute: Compute) {
        self.compute(compute);
        let reads = from.iter().filter_map(|source: &Source| source.register());
        let writes = into
            .iter()
            .map(|&register: &Register| (Cell::Value(register), u64::MAX));
        if let Some(origin) = self.linker.origins.last_mut() {
            origin.flow = Some(Box::new(Flow {
                reads: reads.map(Cell::Value).collect(),
                writes: writes.collect(),
                spread,
                operations: 1,
            }));
        }
    }

    pub fn scratch_predicate(&mut self) -> Predicate {
        self.scratches += 1;
        self.frame.scratch_predicate(self.scratches)
    }

    pub fn carry(&mut self, is_read: bool, is_written: bool) -> Register {
        let carry: Register = self.frame.carry();
        self.reads.extend(is_read.then_some(Cell::Value(carry)));
        self.writes
            .extend(is_written.then_some((Cell::Value(carry), 1)));
        carry
    }
}
