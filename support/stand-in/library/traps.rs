//! Telling `warpwise` when the program touches memory that it may not.

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::OnceLock;

use crate::c::{self, Action, Cause, Machine};
use crate::link;
use crate::wire::{FRAMES, GO_ON, STEP, STEPPED, TRAP, WORDS};

/// A wild address raises the second if it is reached through the stack's registers.
const SIGNALS: [c_int; 3] = [c::SIGSEGV, c::SIGBUS, c::SIGTRAP];
/// With this flag, the processor raises the third after each instruction.
const TRAP_FLAG: u64 = 1 << 8;

static BEFORE: OnceLock<[Action; 3]> = OnceLock::new();

thread_local! {
    static IS_STEPPING: Cell<bool> = const { Cell::new(false) };
}

pub fn catch() {
    let ours: Action = Action {
        handler: on_trap as *const () as usize,
        flags: c::SA_SIGINFO,
        ..Action::default()
    };
    BEFORE.get_or_init(|| {
        SIGNALS.map(|signal: c_int| {
            let mut before: Action = Action::default();
            // SAFETY: the handler has the type that `SA_SIGINFO` says.
            unsafe { c::sigaction(signal, &ours, Some(&mut before)) };
            before
        })
    });
}

extern "C" fn on_trap(signal: c_int, cause: &Cause, machine: &mut Machine) {
    if signal == c::SIGTRAP && IS_STEPPING.replace(false) {
        machine.flags &= !TRAP_FLAG;
        link::ask(STEPPED, [0; WORDS], [0; FRAMES]);
        return;
    }
    let is_access: bool = signal != c::SIGTRAP && cause.code > 0;
    match is_access.then(|| ask(cause, machine)) {
        Some(GO_ON) => {}
        Some(STEP) => {
            machine.flags |= TRAP_FLAG;
            IS_STEPPING.set(true);
        }
        // The signal comes again, and the program ends as it would have without this.
        _ => {
            let mut before = SIGNALS.into_iter().zip(BEFORE.get().into_iter().flatten());
            if let Some((_, action)) = before.find(|(one, _): &(c_int, &Action)| *one == signal) {
                // SAFETY: it was this signal's action before.
                unsafe { c::sigaction(signal, action, None) };
            }
            if !is_access {
                c::raise(signal);
            }
        }
    }
}

fn ask(cause: &Cause, machine: &Machine) -> u64 {
    let mut words: [u64; WORDS] = [cause.address; WORDS];
    words[1] = machine.error;
    words[2..].copy_from_slice(&machine.registers);
    // The instruction that trapped is no return address.
    let exact = |address: u64| address + u64::from(address + 1 == machine.instruction);
    link::ask(TRAP, words, link::stack().map(exact))
}
