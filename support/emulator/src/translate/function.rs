//! Decoding one function, statement by statement.

use std::ops::Range;

use warpwise_ptx::{StateSpace, Statement, Variable};

use super::local_arrays::{DEPOT, LocalArrays};
use super::reconverge;
use super::source::SourceTracker;
use crate::compute::Update;
use crate::decode::{Binding, Decoded, Decoder, Frame, LabelId, Linker};
use crate::program::{Access, Function, Instruction, Op, Origin, Pc, Slot};
use crate::registers::Condition;
use crate::{LoadError, Location, isa};

/// How many operations before a compare-and-swap its first guess may be loaded.
const GUESS_REACH: usize = 32;

pub fn decode(linker: &mut Linker, index: u32) -> Result<Function, LoadError> {
    let syntax = &linker.module.syntax.functions[index as usize];
    let body = syntax.body.as_deref().unwrap_or_default();
    let entry = linker.next_pc();
    let mut frame = Frame::new(syntax.is_kernel);
    let mut sources = SourceTracker::new(&linker.module.syntax.files);
    let mut labels_by_scope = labels_by_scope(body).into_iter();
    open_scope(&mut frame, labels_by_scope.next());

    // Local arrays come first, at the very end of the frame, where running past them faults.
    let leading = body
        .iter()
        .take_while(|statement| matches!(statement, Statement::Variable(_)));
    let (declarations, statements) = body.split_at(leading.count());
    let mut depot: Option<Slot> = None;
    for statement in declarations {
        if let Statement::Variable(variable) = statement {
            about(variable, frame.declare(variable))?;
            if let Some(Binding::Local(slot)) = frame.lookup(&variable.name)
                && variable.name.starts_with(DEPOT)
            {
                depot = Some(slot);
            }
        }
    }
    let arrays: LocalArrays = LocalArrays::of(if depot.is_some() { body } else { &[] });
    let params = declare_params(&mut frame, &syntax.params)?;
    let returns = declare_params(&mut frame, &syntax.returns)?;

    let mut origin: Origin = Origin {
        location: Location {
            ptx_line: syntax.line,
            source: None,
        },
        is_from_toolkit: false,
        is_from_cub: false,
        function: index,
        is_counted: false,
        vector_length: 1,
        flow: None,
        array: None,
    };
    for statement in statements {
        match statement {
            Statement::OpenScope => open_scope(&mut frame, labels_by_scope.next()),
            Statement::CloseScope => frame.close_scope(),
            Statement::Variable(variable) => about(variable, frame.declare(variable))?,
            Statement::BranchTargets { name, labels } => {
                frame.bind(name, Binding::BranchTargets(labels));
            }
            Statement::Label(name) => {
                if let Some(Binding::Label(label)) = frame.lookup(name) {
                    frame.labels[label as usize] = linker.next_pc();
                }
            }
            Statement::Source { at, inlined_at } => sources.move_to(*at, *inlined_at),
            Statement::Instruction(instruction) => {
                origin.location = Location {
                    ptx_line: instruction.line,
                    source: sources.current.clone(),
                };
                origin.is_from_toolkit = sources.is_in_toolkit;
                origin.is_from_cub = sources.is_in_cub;
                origin.vector_length = vector_length(&instruction.name);
                origin.array =
                    depot.and_then(|depot: Slot| part(depot, arrays.meant_by(instruction)?));
                decode_instruction(linker, &mut frame, instruction, &origin).map_err(|reason| {
                    let (what, location) = (instruction.name.clone(), origin.location.clone());
                    LoadError::Unsupported {
                        what,
                        reason,
                        location,
                    }
                })?;
            }
        }
    }

    // With one way out, lanes that return from different places can meet before they leave.
    frame.labels[Frame::END as usize] = linker.next_pc();
    let op = if frame.is_kernel {
        Op::Exit
    } else {
        Op::Return(returns.clone())
    };
    linker.code.push(Instruction {
        guard: Condition::ALWAYS,
        op,
    });
    // Safe Rust has no unset variables, and LLVM leaves registers unset where it does not care.
    let is_rust: bool = origin.location.is_rust();
    linker.origins.push(origin);
    complete(&mut linker.code[entry as usize..], entry, &frame);

    let Frame {
        local_bytes,
        local_align,
        ..
    } = frame;
    let registers = frame.register_count();
    Ok(Function {
        entry,
        registers,
        local_bytes,
        local_align,
        params,
        returns,
        variables: if is_rust {
            Vec::new()
        } else {
            frame.variables()
        },
    })
}

fn decode_instruction<'m>(
    linker: &mut Linker<'m>,
    frame: &mut Frame<'m>,
    instruction: &'m warpwise_ptx::Instruction,
    origin: &Origin,
) -> Decoded {
    let mut decoder: Decoder = Decoder::new(linker, frame, instruction, origin)?;
    isa::decode(&mut decoder)?;
    decoder.finish(isa::spread(&instruction.name))
}

fn vector_length(instruction: &str) -> u8 {
    let mut modifiers = instruction.split('.');
    let length = modifiers.find_map(|modifier| modifier.strip_prefix('v')?.parse().ok());
    // A fetch gives four channels, but reads one texel.
    length
        .filter(|_: &u8| !instruction.starts_with("tex."))
        .unwrap_or(1)
        .max(1)
}

fn part(whole: Slot, offsets: Range<u32>) -> Option<Slot> {
    Some(Slot {
        bytes: offsets.end.min(whole.bytes).checked_sub(offsets.start)?,
        depth: whole.depth - offsets.start,
    })
}

/// The labels of each scope, in the order in which the scopes open.
fn labels_by_scope(body: &[Statement]) -> Vec<Vec<&str>> {
    let mut scopes = vec![Vec::new()];
    let mut open = Vec::new();
    for statement in body {
        match statement {
            Statement::OpenScope => {
                open.push(scopes.len());
                scopes.push(Vec::new());
            }
            Statement::CloseScope => _ = open.pop(),
            Statement::Label(name) => scopes[open.last().map_or(0, |&s| s)].push(name.as_str()),
            _ => {}
        }
    }
    scopes
}

/// Labels are in scope from the start, since a branch may go forwards.
fn open_scope<'m>(frame: &mut Frame<'m>, labels: Option<Vec<&'m str>>) {
    frame.open_scope();
    for name in labels.into_iter().flatten() {
        let label = frame.new_label();
        frame.bind(name, Binding::Label(label));
    }
}

/// Returns the slots in local memory, where a kernel's parameters have none.
fn declare_params<'m>(
    frame: &mut Frame<'m>,
    params: &'m [Variable],
) -> Result<Vec<Slot>, LoadError> {
    let mut slots = Vec::new();
    for (position, param) in params.iter().enumerate() {
        if param.space != StateSpace::Param {
            return about(
                param,
                Err("parameters must be declared with `.param`".into()),
            );
        } else if frame.is_kernel {
            frame.bind(&param.name, Binding::KernelParam(position));
        } else {
            let slot = about(param, frame.place(param))?;
            frame.bind(&param.name, Binding::Param(slot));
            slots.push(slot);
        }
    }
    Ok(slots)
}

fn about<T>(variable: &Variable, result: Decoded<T>) -> Result<T, LoadError> {
    result.map_err(|reason| LoadError::unsupported(&variable.name, variable.line, reason))
}

/// Fills in what is known only at the function's end.
fn complete(code: &mut [Instruction], entry: Pc, frame: &Frame) {
    for instruction in code.iter_mut() {
        match &mut instruction.op {
            Op::Branch { target, .. } => {
                let label: LabelId = *target;
                *target = frame.labels[label as usize];
            }
            Op::Call(call) => call.caller_registers = frame.register_count(),
            Op::Atomic(atomic) => atomic.old = atomic.old.filter(|old| frame.read.contains(old)),
            _ => {}
        }
    }
    mark_guesses(code);
    reconverge::mark_rejoins(code, entry);
}

fn mark_guesses(code: &mut [Instruction]) {
    let place = |access: &Access| (access.base, access.offset, access.ty.bits());
    for position in 0..code.len() {
        let swapped: Access = match &code[position].op {
            Op::Atomic(atomic) if atomic.update == Update::CompareAndSwap => atomic.access,
            _ => continue,
        };
        for earlier in &mut code[position.saturating_sub(GUESS_REACH)..position] {
            if let Op::Load(access, into) = &mut earlier.op {
                access.is_guess |= into.len() == 1 && place(access) == place(&swapped);
            }
        }
    }
}
