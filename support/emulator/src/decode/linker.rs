//! What all the functions of one program have in common.

use rustc_hash::{FxHashMap, FxHashSet};
use warpwise_ptx::{Initial, Operand, Statement, Variable};

use super::Decoded;
use crate::lanes::Row;
use crate::load::{Loaded, Symbol, readable_name};
use crate::memory::{MAX_SHARED_BYTES, SHARED_STRIDE};
use crate::program::{Function, Instruction, Origin, Pc, SharedVariable};
use crate::registers::Source;

/// With [`SHARED_STRIDE`] between them, this many have 32-bit addresses.
const MAX_SHARED_VARIABLES: usize = 1000;
const RESERVED_SHARED_BYTES: u32 = 1024;

pub struct Linker<'m> {
    pub module: &'m Loaded,
    pub code: Vec<Instruction>,
    pub origins: Vec<Origin>,
    pub constants: Vec<Row>,
    pub functions: FxHashMap<u32, Function>,
    pub shared: Vec<SharedVariable>,
    pub uses_heap: bool,
    pub uses_grid: bool,
    constant_indices: FxHashMap<u64, u32>,
    /// By name and line of declaration; all `extern` arrays are one, under `None`.
    shared_addresses: FxHashMap<Option<(&'m str, u32)>, u64>,
    needed: FxHashSet<u32>,
    to_decode: Vec<u32>,
    has_indirect_call: bool,
}

impl<'m> Linker<'m> {
    pub fn new(module: &'m Loaded) -> Self {
        Self {
            module,
            code: Vec::new(),
            origins: Vec::new(),
            constants: vec![Row::splat(0)],
            functions: FxHashMap::default(),
            shared: Vec::new(),
            uses_heap: false,
            uses_grid: false,
            constant_indices: FxHashMap::from_iter([(0, 0)]),
            shared_addresses: FxHashMap::default(),
            needed: FxHashSet::default(),
            to_decode: Vec::new(),
            has_indirect_call: false,
        }
    }

    pub fn next_pc(&self) -> Pc {
        self.code.len() as Pc
    }

    pub fn constant(&mut self, bits: u64) -> Source {
        Source::Constant(*self.constant_indices.entry(bits).or_insert_with(|| {
            self.constants.push(Row::splat(bits));
            self.constants.len() as u32 - 1
        }))
    }

    /// The variable's address in shared memory. It gets one when it is first used.
    pub fn place_shared(&mut self, variable: &'m Variable) -> Decoded<u64> {
        let key = (!variable.is_extern).then_some((variable.name.as_str(), variable.line));
        if let Some(&address) = self.shared_addresses.get(&key) {
            return Ok(address);
        }
        let taken: u32 = self.shared.iter().filter_map(|placed| placed.bytes).sum();
        if u64::from(taken) + variable.size > MAX_SHARED_BYTES {
            return Err(format!(
                "the shared variables exceed {MAX_SHARED_BYTES} bytes"
            ));
        }
        if self.shared.len() >= MAX_SHARED_VARIABLES {
            return Err(format!(
                "there are more than {MAX_SHARED_VARIABLES} shared variables"
            ));
        }
        let address = (self.shared.len() as u64 + 1) * SHARED_STRIDE;
        self.shared.push(SharedVariable {
            name: readable_name(&variable.name),
            address,
            bytes: key.map(|_| variable.size as u32),
            is_reserved: false,
        });
        self.shared_addresses.insert(key, address);
        Ok(address)
    }

    /// From sm_80 on, a block has some shared memory in which cooperative groups keep their tiles.
    pub fn reserved_shared(&mut self) -> u64 {
        *self
            .shared_addresses
            .entry(Some(("", 0)))
            .or_insert_with(|| {
                let address: u64 = (self.shared.len() as u64 + 1) * SHARED_STRIDE;
                self.shared.push(SharedVariable {
                    name: "reserved".into(),
                    address,
                    bytes: Some(RESERVED_SHARED_BYTES),
                    is_reserved: true,
                });
                address
            })
    }

    pub fn need(&mut self, function: u32) {
        if self.needed.insert(function) {
            self.to_decode.push(function);
        }
    }

    pub fn next_needed(&mut self) -> Option<u32> {
        self.to_decode.pop()
    }

    /// A pointer may come from another kernel, so an indirect call can reach any function whose
    /// address the module takes anywhere.
    pub fn need_all_pointed_at(&mut self) {
        if std::mem::replace(&mut self.has_indirect_call, true) {
            return;
        }
        let syntax = &self.module.syntax;
        let initials = syntax
            .variables
            .iter()
            .flat_map(|variable| &variable.initializer);
        let in_data = initials.filter_map(|initial| match initial {
            Initial::Address { name, .. } => Some(name),
            Initial::Literal(_) => None,
        });
        let statements = syntax
            .functions
            .iter()
            .flat_map(|function| function.body.iter().flatten());
        let in_code = statements.filter_map(|statement| match statement {
            Statement::Instruction(instruction) if instruction.name.starts_with("mov") => {
                match instruction.operands.last() {
                    Some(Operand::Name(name)) => Some(name),
                    _ => None,
                }
            }
            _ => None,
        });
        for name in in_data.chain(in_code) {
            if let Some(&Symbol::Function(index)) = self.module.symbols.get(name)
                && let function = &syntax.functions[index as usize]
                && function.body.is_some()
                && !function.is_kernel
            {
                self.need(index);
            }
        }
    }
}
