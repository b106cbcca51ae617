//! The syntax tree. Every `line` is a line of the PTX text, counted from 1.

use std::collections::BTreeMap;

use crate::Type;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    /// The width of an address in bits, if the module states it.
    pub address_size: Option<u32>,
    /// The source files that [`Position::file`] refers to.
    pub files: BTreeMap<u32, String>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
}

/// A kernel (`.entry`) or a device function (`.func`).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    pub name: String,
    pub is_kernel: bool,
    pub returns: Vec<Variable>,
    pub params: Vec<Variable>,
    /// The most threads a block may have, from `.maxntid` or `.reqntid`.
    pub max_threads: Option<u32>,
    /// `None` where the function is only declared.
    pub body: Option<Vec<Statement>>,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateSpace {
    Register,
    Param,
    Local,
    Shared,
    Const,
    Global,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub space: StateSpace,
    pub ty: Type,
    /// 2, 4 or 8 for a vector type, otherwise 1.
    pub vector: u32,
    /// In bytes, a power of two.
    pub align: u32,
    /// In bytes; 0 for an array of unstated length.
    pub size: u64,
    /// `%r<5>` declares `%r0` to `%r4`; this is the 5.
    pub range: Option<u32>,
    pub is_extern: bool,
    /// The leading elements, with nested braces flattened.
    pub initializer: Vec<Initial>,
    pub line: u32,
}

/// One element of an initialiser.
#[derive(Clone, Debug, PartialEq)]
pub enum Initial {
    Literal(Literal),
    /// The address of a variable or a function. `mask` picks some of its bytes.
    Address {
        name: String,
        offset: i64,
        mask: u64,
        /// Written `generic(name)`. Otherwise the address is within the variable's own space.
        is_generic: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Integer(i64),
    /// The bits of an `f32`.
    Single(u32),
    /// The bits of an `f64`.
    Double(u64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    OpenScope,
    CloseScope,
    Variable(Variable),
    Label(String),
    /// A named list of labels, for `brx.idx`.
    BranchTargets {
        name: String,
        labels: Vec<String>,
    },
    /// `.loc`: where the instructions that follow come from.
    Source {
        at: Position,
        inlined_at: Option<Position>,
    },
    Instruction(Instruction),
}

/// A place in a source file. Line 0 means that the compiler does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// `@p` as [`Operand::Name`], or `@!p` as [`Operand::Not`].
    pub guard: Option<Operand>,
    /// The opcode with its modifiers, such as `ld.global.f32`.
    pub name: String,
    pub operands: Vec<Operand>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// A register, variable, function or label, with any component: `%r1`, `%tid.x`.
    Name(String),
    /// `name+4`
    Offset(String, i64),
    /// `!p`
    Not(String),
    Literal(Literal),
    /// `[name+4]`, or `[texture, {x}]`
    Brackets(Vec<Operand>),
    /// `{a, b}`
    Vector(Vec<Operand>),
    /// `(a, b)`
    List(Vec<Operand>),
    /// `d|p`
    Pair(Box<Operand>, String),
    /// A comment before a `trap`, which has no operands of its own.
    Panic(Box<Panic>),
}

/// `// panic if !%p1: "too big: ", u32("", %r1)`, as our linker writes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Panic {
    /// Tells apart the panics that share a trap.
    pub condition: Option<Operand>,
    pub message: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Text(String),
    Number(u64),
    Register(String),
    /// `name(a, b)`
    Call(String, Vec<Term>),
}
