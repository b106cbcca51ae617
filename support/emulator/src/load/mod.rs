//! Loading a module: parsing it, and giving its variables their memory and first values.

mod error;
mod names;
mod statics;
mod vectors;

pub use error::LoadError;
pub use names::readable_name;
pub use statics::name_in_module;

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use warpwise_ptx::{Initial, Literal, StateSpace, Type, Variable};

use crate::memory::{GlobalMemory, MAX_CONST_BYTES, Space, function_address};

pub struct Loaded {
    pub syntax: warpwise_ptx::Module,
    pub symbols: FxHashMap<String, Symbol>,
    is_unloaded: AtomicBool,
}

/// What a name at the top level of a module stands for.
#[derive(Clone, Copy)]
pub enum Symbol {
    /// A `.global` or `.const` variable.
    Allocated {
        space: Space,
        address: u64,
        bytes: u64,
    },
    /// An index into the module's variables; each kernel places those that it uses.
    Shared(usize),
    /// An index into the module's functions.
    Function(u32),
}

impl Loaded {
    pub fn new(ptx: &str, memory: &mut GlobalMemory, budget: u64) -> Result<Self, LoadError> {
        let mut syntax: warpwise_ptx::Module = warpwise_ptx::parse(ptx)?;
        statics::hoist(&mut syntax);
        syntax.functions.iter_mut().for_each(vectors::split);
        if syntax.address_size != Some(64) {
            let reason = "the module must say `.address_size 64`";
            return Err(LoadError::unsupported(".address_size", 1, reason));
        }
        let mut symbols = FxHashMap::default();
        for (index, function) in (0..).zip(&syntax.functions) {
            if function.body.is_some() || !symbols.contains_key(&function.name) {
                symbols.insert(function.name.clone(), Symbol::Function(index));
            }
        }
        let placed = place_variables(&syntax.variables, &mut symbols, memory, budget);
        let module: Self = Self {
            syntax,
            symbols,
            is_unloaded: AtomicBool::new(false),
        };
        placed.inspect_err(|_| module.unload(memory))?;
        Ok(module)
    }

    pub fn unload(&self, memory: &mut GlobalMemory) {
        if self.is_unloaded.swap(true, Ordering::Relaxed) {
            return;
        }
        for variable in self.syntax.variables.iter().rev() {
            if let Some(&Symbol::Allocated { address, .. }) = self.symbols.get(&variable.name) {
                // A name may be declared twice, or the host may have freed it.
                _ = memory.free(address);
            }
        }
    }
}

fn place_variables(
    variables: &[Variable],
    symbols: &mut FxHashMap<String, Symbol>,
    memory: &mut GlobalMemory,
    budget: u64,
) -> Result<(), LoadError> {
    let mut allocated = Vec::new();
    let mut constant_bytes: u64 = 0;
    for (index, variable) in variables.iter().enumerate() {
        let space = match variable.space {
            StateSpace::Shared => Space::Shared,
            StateSpace::Global if !variable.is_extern => Space::Global,
            StateSpace::Const if !variable.is_extern => Space::Const,
            // A kernel that uses one of the rest is refused when it is looked up.
            _ => continue,
        };
        if symbols.contains_key(&variable.name) {
            return Err(LoadError::unsupported(
                &variable.name,
                variable.line,
                "it is defined twice",
            ));
        }
        let symbol = if space == Space::Shared {
            Symbol::Shared(index)
        } else {
            if space == Space::Const {
                let start: u64 = constant_bytes.next_multiple_of(variable.align.into());
                constant_bytes = start.saturating_add(variable.size);
            }
            if constant_bytes > MAX_CONST_BYTES {
                let reason: String = format!(
                    "with it the module's constants take {constant_bytes} bytes, and constant \
                     memory holds {MAX_CONST_BYTES}"
                );
                return Err(LoadError::unsupported(
                    &variable.name,
                    variable.line,
                    reason,
                ));
            }
            let buffer = memory.allocate(space, variable.size, budget)?;
            buffer.name = Some(readable_name(&variable.name));
            allocated.push((variable, buffer.base()));
            Symbol::Allocated {
                space,
                address: buffer.base(),
                bytes: variable.size,
            }
        };
        symbols.insert(variable.name.clone(), symbol);
    }
    for (variable, address) in allocated {
        memory.fill(address, &[0], variable.size)?;
        memory.write(address, &initial_bytes(variable, symbols)?)?;
    }
    Ok(())
}

fn initial_bytes(
    variable: &Variable,
    symbols: &FxHashMap<String, Symbol>,
) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    for initial in &variable.initializer {
        let value = match initial {
            Initial::Literal(literal) => literal_bits(*literal, variable.ty),
            Initial::Address {
                name,
                offset,
                mask,
                is_generic,
            } => {
                let address = match symbols.get(name) {
                    Some(&Symbol::Allocated { address, .. }) if *is_generic => address,
                    Some(&Symbol::Allocated { address, space, .. }) => address - space.window(),
                    Some(&Symbol::Function(index)) => function_address(index),
                    _ => {
                        let reason = format!("`{name}` has no address to initialise it with");
                        return Err(LoadError::unsupported(
                            &variable.name,
                            variable.line,
                            reason,
                        ));
                    }
                };
                (address.wrapping_add_signed(*offset) & mask) >> mask.trailing_zeros()
            }
        };
        bytes.extend(&u128::from(value).to_le_bytes()[..variable.ty.bytes() as usize]);
    }
    Ok(bytes)
}

/// What a literal means as a value of type `ty`.
pub fn literal_bits(literal: Literal, ty: Type) -> u64 {
    match (literal, ty) {
        (Literal::Integer(value), Type::Float(32)) => (value as f32).to_bits().into(),
        (Literal::Integer(value), Type::Float(64)) => (value as f64).to_bits(),
        (Literal::Single(bits), Type::Float(64)) => f64::from(f32::from_bits(bits)).to_bits(),
        (Literal::Double(bits), Type::Float(32)) => (f64::from_bits(bits) as f32).to_bits().into(),
        (Literal::Integer(value), _) => value as u64,
        (Literal::Single(bits), _) => bits.into(),
        (Literal::Double(bits), _) => bits,
    }
}
