//! Branches, calls and barriers.

use warpwise_ptx::{Operand, Type};

use super::collective::warp_barrier;
use crate::decode::{Binding, Decoded, Decoder, Frame, LabelId};
use crate::lanes::mask_of;
use crate::load::Symbol;
use crate::program::{Barrier, Call, Callee, Op, Slot, SystemCall, Tally, Trap};
use crate::registers::Condition;

const U32: Type = Type::Unsigned(32);

/// The target stays a label until the function's end.
fn jump(label: LabelId) -> Op {
    Op::Branch {
        target: label,
        rejoin: None,
    }
}

fn label<'m>(d: &Decoder<'_, 'm>, name: &'m str) -> Decoded<LabelId> {
    match d.frame.lookup(name) {
        Some(Binding::Label(label)) => Ok(label),
        _ => Err(format!("`{name}` is not a label")),
    }
}

fn name<'m>(d: &mut Decoder<'_, 'm>) -> Decoded<&'m str> {
    match d.operand()? {
        Operand::Name(name) => Ok(name),
        _ => Err("a name is expected".into()),
    }
}

pub fn branch(d: &mut Decoder) -> Decoded {
    d.take("uni");
    let target = name(d).and_then(|name| label(d, name))?;
    d.emit(jump(target));
    Ok(())
}

/// A jump through a table becomes a test for each entry.
pub fn indexed_branch(d: &mut Decoder) -> Decoded {
    d.require_any(&["idx"])?;
    d.take("uni");
    let index = d.source(U32)?;
    let Some(Binding::BranchTargets(targets)) = name(d).map(|name| d.frame.lookup(name))? else {
        return Err("a list of branch targets is expected".into());
    };
    let (guard, is_chosen) = (d.guard, d.scratch_predicate());
    for (position, target) in (0..).zip(targets) {
        let test = Op::Compute(Box::new(move |registers, lanes| {
            let chosen = mask_of(|lane| registers.read(index)[lane] as u32 == position);
            registers.set(is_chosen, chosen & registers.test(guard), lanes);
        }));
        d.emit_if(Condition::ALWAYS, test);
        d.emit_if(is_chosen.into(), jump(label(d, target)?));
    }
    d.emit_for_path(Op::Trap(Trap::default()));
    Ok(())
}

pub fn leave(d: &mut Decoder) -> Decoded {
    d.take("uni");
    match d.opcode {
        "ret" => d.emit(jump(Frame::END)),
        "exit" if d.frame.is_kernel => d.emit(jump(Frame::END)),
        _ => d.emit_for_path(Op::Exit),
    }
    Ok(())
}

pub fn call(d: &mut Decoder) -> Decoded {
    d.take("uni");
    let returns = slots(d)?;
    let target = name(d)?;
    let args = slots(d)?;
    let module = d.linker.module;
    let callee = if let Some(&Symbol::Function(index)) = module.symbols.get(target) {
        let function = &module.syntax.functions[index as usize];
        if function.is_kernel {
            return Err(format!(
                "`{target}` is a kernel, which only the host can launch"
            ));
        } else if function.body.is_some() {
            d.linker.need(index);
            Callee::Function(index)
        } else {
            let system = system_call(target, args.len())?;
            d.linker.uses_heap |= matches!(system, SystemCall::Malloc | SystemCall::Free);
            Callee::System(system)
        }
    } else {
        let pointer = d.register_source(target)?;
        // The prototype: the arguments are checked against the callee itself, when it is known.
        name(d)?;
        d.linker.need_all_pointed_at();
        Callee::Pointer(pointer)
    };
    d.emit_for_path(Op::Call(Call {
        callee,
        args,
        returns,
        caller_registers: 0,
    }));
    Ok(())
}

/// The `.param` variables in a list such as `(a, b)`, if one comes next.
fn slots<'m>(d: &mut Decoder<'_, 'm>) -> Decoded<Vec<Slot>> {
    let Some(Operand::List(operands)) = d.peek_operand() else {
        return Ok(Vec::new());
    };
    d.operand()?;
    let slot = |operand: &'m Operand| {
        if let Operand::Name(name) = operand
            && let Some(Binding::Param(slot)) = d.frame.lookup(name)
        {
            return Ok(slot);
        }
        Err("arguments and results must be `.param` variables".into())
    };
    operands.iter().map(slot).collect()
}

fn system_call(name: &str, args: usize) -> Decoded<SystemCall> {
    match (name, args) {
        ("vprintf", 2) => Ok(SystemCall::Printf),
        ("malloc", 1) => Ok(SystemCall::Malloc),
        ("free", 1) => Ok(SystemCall::Free),
        ("__assertfail", 5) => Ok(SystemCall::AssertFail),
        _ => Err(format!(
            "`{name}` is not defined in the module, nor supplied by the emulator"
        )),
    }
}

pub fn barrier(d: &mut Decoder) -> Decoded {
    if d.take("warp") {
        return warp_barrier(d);
    }
    d.take("cta");
    let is_aligned = d.take("aligned") || d.opcode == "bar";
    let mut tally = None;
    if d.require_any(&["sync", "red"])? == "red" {
        d.take_type()?;
        tally = Some(match d.require_any(&["popc", "and", "or"])? {
            "popc" => Tally::Count(d.destination()?),
            "and" => Tally::All(d.predicate()?),
            _ => Tally::Any(d.predicate()?),
        });
    }
    let id = d.source(U32)?;
    let has_count = d.operands.len() > usize::from(tally.is_some());
    let threads = has_count.then(|| d.source(U32)).transpose()?;
    let tally = match tally {
        Some(tally) => Some((tally, d.condition()?)),
        None => None,
    };
    d.emit_for_path(Op::Barrier(Barrier {
        id,
        threads,
        is_aligned,
        tally,
    }));
    Ok(())
}
