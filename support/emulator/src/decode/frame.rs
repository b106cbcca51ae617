//! The names of one function, and the registers and local memory behind them.

use rustc_hash::{FxHashMap, FxHashSet};
use warpwise_ptx::{StateSpace, Type, Variable};

use super::Decoded;
use crate::program::{Cell, Pc, Slot};
use crate::registers::{Predicate, Register};

/// CUDA's own limit on a thread's local memory.
const MAX_LOCAL_BYTES: u64 = 512 << 10;

/// An index into [`Frame::labels`].
pub type LabelId = u32;

#[derive(Clone, Copy)]
pub enum Binding<'m> {
    /// `declaration` tells apart registers of one name in different scopes.
    Register {
        variable: &'m Variable,
        declaration: usize,
        number: u32,
    },
    Local(Slot),
    /// A parameter of this device function or of a call that it makes.
    Param(Slot),
    KernelParam(usize),
    Shared(&'m Variable),
    /// In global or constant memory.
    Static(&'m Variable),
    Label(LabelId),
    BranchTargets(&'m [String]),
}

/// What a row or a mask is kept for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Declared(usize, u32),
    Scratch(u32),
    Carry,
    Sink,
    Temporary(u32),
}

#[derive(Default)]
pub struct Frame<'m> {
    pub is_kernel: bool,
    /// Where each label is, once it has been passed.
    pub labels: Vec<Pc>,
    /// The registers that some instruction reads.
    pub read: FxHashSet<Register>,
    pub local_bytes: u32,
    pub local_align: u32,
    /// Each name's meanings, innermost last. A range of registers goes by its prefix and `true`.
    names: FxHashMap<(&'m str, bool), Vec<Binding<'m>>>,
    /// Every name in scope, in order of declaration.
    declared: Vec<(&'m str, bool)>,
    /// For each open scope, how many names and local bytes there were before it.
    scopes: Vec<(usize, u32)>,
    local_depth: u32,
    declarations: usize,
    /// Only registers that are used get a row.
    registers: FxHashMap<Key, Register>,
    predicates: FxHashMap<Key, Predicate>,
}

impl<'m> Frame<'m> {
    /// The label at the function's end, to which `ret` jumps.
    pub const END: LabelId = 0;

    pub fn new(is_kernel: bool) -> Self {
        Self {
            is_kernel,
            labels: vec![0],
            local_align: 8,
            ..Self::default()
        }
    }

    pub fn open_scope(&mut self) {
        self.scopes.push((self.declared.len(), self.local_depth));
    }

    pub fn close_scope(&mut self) {
        let (names, local_depth) = self.scopes.pop().unwrap_or_default();
        self.local_depth = local_depth;
        for name in self.declared.drain(names..) {
            self.names.entry(name).or_default().pop();
        }
    }

    pub fn bind(&mut self, name: &'m str, binding: Binding<'m>) {
        let is_range =
            matches!(binding, Binding::Register { variable, .. } if variable.range.is_some());
        self.names
            .entry((name, is_range))
            .or_default()
            .push(binding);
        self.declared.push((name, is_range));
    }

    pub fn new_label(&mut self) -> LabelId {
        self.labels.push(0);
        self.labels.len() as LabelId - 1
    }

    pub fn declare(&mut self, variable: &'m Variable) -> Decoded {
        self.declarations += 1;
        let binding = match variable.space {
            StateSpace::Register => Binding::Register {
                variable,
                declaration: self.declarations,
                number: 0,
            },
            StateSpace::Local => Binding::Local(self.place(variable)?),
            StateSpace::Param => Binding::Param(self.place(variable)?),
            StateSpace::Shared => Binding::Shared(variable),
            StateSpace::Global | StateSpace::Const => Binding::Static(variable),
        };
        self.bind(&variable.name, binding);
        Ok(())
    }

    /// Makes room in local memory. Parameters get whole 8-byte words, which calls copy.
    pub fn place(&mut self, variable: &Variable) -> Decoded<Slot> {
        let word = if variable.space == StateSpace::Param {
            8
        } else {
            1
        };
        let align = variable.align.max(word);
        let room = variable.size.next_multiple_of(word.into()).max(1);
        let depth = (u64::from(self.local_depth) + room).next_multiple_of(align.into());
        if depth > MAX_LOCAL_BYTES {
            return Err(format!(
                "the local variables exceed {MAX_LOCAL_BYTES} bytes"
            ));
        }
        self.local_depth = depth as u32;
        self.local_bytes = self.local_bytes.max(self.local_depth);
        self.local_align = self.local_align.max(align);
        Ok(Slot {
            depth: self.local_depth,
            bytes: variable.size as u32,
        })
    }

    pub fn lookup(&self, name: &'m str) -> Option<Binding<'m>> {
        let innermost = |key| self.names.get(&key)?.last().copied();
        innermost((name, false)).or_else(|| {
            let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let number = name[prefix.len()..].parse().ok()?;
            let Binding::Register {
                variable,
                declaration,
                ..
            } = innermost((prefix, true))?
            else {
                return None;
            };
            (number < variable.range?).then_some(Binding::Register {
                variable,
                declaration,
                number,
            })
        })
    }

    pub fn register(&mut self, name: &'m str) -> Decoded<Register> {
        match self.declared_register(name)? {
            (Type::Predicate, _) => Err(format!("`{name}` is a predicate, not a value")),
            (_, key) => Ok(self.row(key)),
        }
    }

    pub fn predicate(&mut self, name: &'m str) -> Decoded<Predicate> {
        match self.declared_register(name)? {
            (Type::Predicate, key) => Ok(self.mask(key)),
            _ => Err(format!("`{name}` is not a predicate")),
        }
    }

    pub fn scratch_register(&mut self, number: u32) -> Register {
        self.row(Key::Scratch(number))
    }

    pub fn scratch_predicate(&mut self, number: u32) -> Predicate {
        self.mask(Key::Scratch(number))
    }

    /// The flag behind `add.cc` and `addc`.
    pub fn carry(&mut self) -> Register {
        self.row(Key::Carry)
    }

    pub fn temporary(&mut self, number: u32) -> Register {
        self.row(Key::Temporary(number))
    }

    /// Where the results go that an instruction names `_`.
    pub fn sink(&mut self) -> Register {
        self.row(Key::Sink)
    }

    /// The bits that a register is declared to have.
    pub fn bits_of(&self, name: &'m str) -> u64 {
        let declared: Decoded<(Type, Key)> = self.declared_register(name);
        declared.map_or(0, |(ty, _): (Type, Key)| u64::MAX >> (64 - ty.bits()))
    }

    /// The declared registers that the function uses.
    pub fn variables(&self) -> Vec<Cell> {
        let values = (self.registers.iter()).map(|(key, &row)| (key, Cell::Value(row)));
        let truths = (self.predicates.iter()).map(|(key, &mask)| (key, Cell::Truth(mask)));
        (values.chain(truths))
            .filter_map(|(key, cell): (&Key, Cell)| {
                matches!(key, Key::Declared(..)).then_some(cell)
            })
            .collect()
    }

    /// How many rows and masks a call of this function takes.
    pub fn register_count(&self) -> u32 {
        Register::RESERVED + self.registers.len().max(self.predicates.len()) as u32
    }

    fn declared_register(&self, name: &'m str) -> Decoded<(Type, Key)> {
        match self.lookup(name) {
            Some(Binding::Register { variable, .. })
                if variable.size > 8 || variable.vector > 1 =>
            {
                Err("128-bit registers are not supported".into())
            }
            Some(Binding::Register {
                variable,
                declaration,
                number,
            }) => Ok((variable.ty, Key::Declared(declaration, number))),
            _ => Err(format!("`{name}` is not a declared register")),
        }
    }

    fn row(&mut self, key: Key) -> Register {
        let next = Register(Register::RESERVED + self.registers.len() as u32);
        *self.registers.entry(key).or_insert(next)
    }

    fn mask(&mut self, key: Key) -> Predicate {
        let next = Predicate(self.predicates.len() as u32);
        *self.predicates.entry(key).or_insert(next)
    }
}
