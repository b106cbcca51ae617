//! Decoding operands, each in its turn from left to right.

use warpwise_ptx::{Literal, Operand, Type};

use super::frame::Binding;
use super::{Decoded, Decoder};
use crate::compute::{Special, add, flush, map};
use crate::load::{Symbol, literal_bits, name_in_module};
use crate::memory::{function_address, param_address};
use crate::program::{Cell, Op};
use crate::registers::{Condition, Predicate, Register, Source};
use crate::{Space, lanes::LANES};

/// The address of a variable or a function, within its own space.
pub struct Address {
    pub space: Space,
    pub base: Source,
    pub offset: i64,
}

impl<'m> Decoder<'_, 'm> {
    pub fn peek_operand(&self) -> Option<&'m Operand> {
        self.operands.first()
    }

    pub fn operand(&mut self) -> Decoded<&'m Operand> {
        self.operands
            .split_off_first()
            .ok_or_else(|| "it has too few operands".into())
    }

    /// The elements of `{a, b}`, or a lone operand.
    pub fn elements(&mut self) -> Decoded<&'m [Operand]> {
        Ok(match self.operand()? {
            Operand::Vector(elements) => elements,
            operand => std::slice::from_ref(operand),
        })
    }

    /// The two sides of `d|p`, where the second may be missing.
    pub fn pair(&mut self) -> Decoded<(&'m Operand, Option<Predicate>)> {
        match self.operand()? {
            Operand::Pair(first, second) if second == "_" => Ok((first, None)),
            Operand::Pair(first, second) => Ok((first, Some(self.written_predicate(second)?))),
            operand => Ok((operand, None)),
        }
    }

    pub fn destination(&mut self) -> Decoded<Register> {
        self.operand()
            .and_then(|operand| self.destination_of(operand))
    }

    pub fn destination_of(&mut self, operand: &'m Operand) -> Decoded<Register> {
        match operand {
            Operand::Name(name) if name == "_" => Ok(self.frame.sink()),
            Operand::Name(name) => {
                let register: Register = self.frame.register(name)?;
                let bits: u64 = self.frame.bits_of(name);
                self.writes.push((Cell::Value(register), bits));
                Ok(register)
            }
            _ => Err("its result must go to a register".into()),
        }
    }

    pub fn predicate(&mut self) -> Decoded<Predicate> {
        self.operand()
            .and_then(|operand| self.predicate_of(operand))
    }

    pub fn predicate_of(&mut self, operand: &'m Operand) -> Decoded<Predicate> {
        match operand {
            Operand::Name(name) if name == "_" => Ok(self.scratch_predicate()),
            Operand::Name(name) => self.written_predicate(name),
            _ => Err("its result must go to a predicate".into()),
        }
    }

    fn written_predicate(&mut self, name: &'m str) -> Decoded<Predicate> {
        let predicate: Predicate = self.frame.predicate(name)?;
        self.writes.push((Cell::Truth(predicate), 1));
        Ok(predicate)
    }

    pub fn condition(&mut self) -> Decoded<Condition> {
        self.operand()
            .and_then(|operand| self.condition_of(operand))
    }

    pub(super) fn condition_of(&mut self, operand: &'m Operand) -> Decoded<Condition> {
        match operand {
            Operand::Name(name) | Operand::Not(name) => {
                let predicate: Predicate = self.frame.predicate(name)?;
                self.reads.push(Cell::Truth(predicate));
                Ok(Condition::from(predicate).negated_if(matches!(operand, Operand::Not(_))))
            }
            Operand::Literal(Literal::Integer(value)) => {
                Ok(Condition::ALWAYS.negated_if(*value == 0))
            }
            _ => Err("a predicate is expected".into()),
        }
    }

    pub fn source(&mut self, ty: Type) -> Decoded<Source> {
        let source = self
            .operand()
            .and_then(|operand| self.source_of(operand, ty))?;
        if !self.flushes || ty != Type::Float(32) {
            return Ok(source);
        }
        let flushed: Register = self.scratch();
        self.compute(map(flushed, source, flush));
        Ok(flushed.into())
    }

    pub fn source_of(&mut self, operand: &'m Operand, ty: Type) -> Decoded<Source> {
        match operand {
            Operand::Literal(literal) => Ok(self.constant(literal_bits(*literal, ty))),
            Operand::Name(name) => self.named_value(name, 0, ty),
            Operand::Offset(name, offset) => self.named_value(name, *offset, ty),
            _ => Err("a register, a number or a name is expected".into()),
        }
    }

    fn named_value(&mut self, name: &'m str, offset: i64, ty: Type) -> Decoded<Source> {
        let (base, offset) = match self.address_of(name)? {
            Some(Address {
                space: Space::Global | Space::Param,
                ..
            }) if ty.bits() < 64 => {
                return Err(format!("the address of `{name}` needs 64 bits"));
            }
            Some(address) => (address.base, address.offset.wrapping_add(offset)),
            None if name == "WARP_SZ" => (Source::ZERO, LANES as i64),
            None => (self.register_source(name)?, offset),
        };
        if offset == 0 {
            return Ok(base);
        }
        let offset = self.constant(offset as u64);
        if base == Source::ZERO {
            return Ok(offset);
        }
        let sum = self.scratch();
        self.compute(add(sum, base, offset));
        Ok(sum.into())
    }

    pub fn register_source(&mut self, name: &'m str) -> Decoded<Source> {
        if let Some(special) = Special::from_name(name) {
            let copy = self.scratch();
            self.read_special(special, copy);
            return Ok(copy.into());
        }
        let register = self.frame.register(name)?;
        self.frame.read.insert(register);
        self.reads.push(Cell::Value(register));
        Ok(register.into())
    }

    pub fn read_special(&mut self, special: Special, into: Register) {
        self.linker.uses_grid |= matches!(special, Special::GridWorkspace { .. });
        self.emit(Op::Special(special, into));
    }

    /// `None` if `name` is no variable or function.
    pub fn address_of(&mut self, name: &'m str) -> Decoded<Option<Address>> {
        let module = self.linker.module;
        let found: (Option<Binding>, Option<&Symbol>) = match self.frame.lookup(name) {
            Some(Binding::Static(variable)) => {
                (None, module.symbols.get(&name_in_module(variable)))
            }
            binding => (binding, module.symbols.get(name)),
        };
        let (space, address) = match found {
            (Some(Binding::Local(slot) | Binding::Param(slot)), _) => {
                let (base, offset) = (Register::FRAME_END.into(), -i64::from(slot.depth));
                return Ok(Some(Address {
                    space: Space::Local,
                    base,
                    offset,
                }));
            }
            (Some(Binding::KernelParam(position)), _) => (Space::Param, param_address(position)),
            (Some(Binding::Shared(variable)), _) => {
                (Space::Shared, self.linker.place_shared(variable)?)
            }
            (None, Some(&Symbol::Shared(index))) => (
                Space::Shared,
                self.linker.place_shared(&module.syntax.variables[index])?,
            ),
            (None, Some(&Symbol::Allocated { space, address, .. })) => {
                (space, address - space.window())
            }
            (None, Some(&Symbol::Function(index))) => (Space::Global, function_address(index)),
            _ if name == "%reserved_smem_offset_1" => {
                (Space::Shared, self.linker.reserved_shared())
            }
            _ => return Ok(None),
        };
        Ok(Some(Address {
            space,
            base: Source::ZERO,
            offset: address as i64,
        }))
    }
}
