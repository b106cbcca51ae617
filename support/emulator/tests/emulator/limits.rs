//! What is refused, and the budgets that stop what would never end.

use warpwise_emulator::FindingKind::{self, *};
use warpwise_emulator::{Budgets, Device, LoadError};

use crate::rig::{Rig, kernel_around};

#[test]
fn an_unsupported_instruction_refuses_only_its_kernel() {
    let ptx = kernel_around(".loc 1 12 3\n wgmma.fence.sync.aligned;")
        + "\n.entry other() { ret; }\n.file 1 \"tensor.cu\"";
    let module = Rig::new(&ptx).module;
    assert_eq!(
        module.kernel("test").err().unwrap().to_string(),
        "the emulator cannot run `wgmma.fence.sync.aligned` at PTX line 8 (tensor.cu:12): \
         this instruction is not supported"
    );
    assert!(module.kernel("other").is_ok());
    assert!(matches!(
        module.kernel("missing"),
        Err(LoadError::NotFound { .. })
    ));
}

#[test]
fn refusals_name_their_cause() {
    for (code, cause) in [
        ("add.relu.s32 %r0, 1, 2;", "`.relu` is not supported"),
        ("add.u8 %h0, %h1, %h2;", "not supported for this type"),
        ("add.s32 %r0, 1;", "too few operands"),
        ("neg.s32 %r0, 1, 2;", "too many operands"),
        ("mov.u32 %r4, 1;", "`%r4` is not a declared register"),
        ("bra nowhere;", "`nowhere` is not a label"),
        ("st.param.u64 [out], 0;", "cannot write to parameter memory"),
        (".local .b8 huge[9999999];", "local variables exceed"),
        (
            ".shared .b8 huge[9999999]; st.u8 [huge], 1;",
            "shared variables exceed",
        ),
    ] {
        let error = Rig::new(&kernel_around(code))
            .module
            .kernel("test")
            .err()
            .unwrap();
        assert!(error.to_string().contains(cause), "{code}: {error}");
    }
}

#[test]
fn a_module_that_fails_to_load_keeps_no_memory() {
    let mut device = Device::new(Budgets::default());
    let ptx = ".version 8.0 .address_size 64 .global .b8 small[64]; .global .b8 huge[99999999999];";
    assert!(matches!(device.load(ptx), Err(LoadError::Memory(_))));
    assert_eq!(device.bytes_in_use(), 0);
}

#[test]
fn a_launch_must_fit_the_kernel_and_the_device() {
    let mut rig = Rig::new(&kernel_around(""));
    let outcomes = [
        (
            rig.launch("test", 1, [32, 33], &[&0u64]),
            "1056 threads; the limit is 1024",
        ),
        (
            rig.launch("test", [1, 65_536], 1, &[&0u64]),
            "65536 long in y, not 1 to 65535",
        ),
        (rig.launch("test", 0, 1, &[&0u64]), "0 long in x"),
        (rig.launch("test", 1, 1, &[]), "takes 1 parameters, not 0"),
        (rig.launch("test", 1, 1, &[&0u32]), "takes 8 bytes, not 4"),
    ];
    for (outcome, cause) in outcomes {
        let fault = outcome.fault.unwrap();
        assert!(
            fault.kind == InvalidLaunch && fault.message.contains(cause),
            "{fault}"
        );
    }
}

#[track_caller]
fn assert_stops(budgets: Budgets, code: &str, grid: u32, kind: FindingKind, cure: &str) {
    let mut rig =
        Rig::new(&(kernel_around(code) + ".extern .func vprintf(.param .b64 a, .param .b64 b);"));
    let out = rig.buffer("out", &[[b'x', 0, 0, 0]; 1 << 16]);
    rig.device.set_budgets(budgets);
    rig.tools.check = cure == "checker_bytes";
    let fault = rig.launch("test", grid, 64, &[&out]).fault.unwrap();
    assert!(
        fault.kind == kind && fault.cure.contains(cure),
        "{fault}: {}",
        fault.cure
    );
}

#[test]
fn a_loop_that_changes_nothing_is_caught_without_a_budget() {
    assert_stops(
        Budgets::default(),
        "again: bra again;",
        1000,
        Hang,
        "the loop's condition",
    );
}

#[test]
fn each_budget_stops_its_excess() {
    let default = Budgets::default;
    let count = "again: add.u64 %d0, %d0, 1; bra again;";
    assert_stops(
        Budgets {
            block_instructions: 10_000,
            ..default()
        },
        count,
        9,
        Hang,
        "block_instructions",
    );
    assert_stops(
        Budgets {
            launch_instructions: 10_000,
            ..default()
        },
        count,
        9,
        Hang,
        "launch_instructions",
    );
    assert_stops(
        Budgets {
            launch_instructions: 10_000,
            ..default()
        },
        "",
        1 << 30,
        Hang,
        "launch_instructions",
    );
    assert_stops(
        default(),
        ".local .b8 big[400000];",
        1,
        OverBudget,
        "stack_bytes",
    );

    let print = ".param .b64 a, b; st.param.b64 [a], %out; again: call vprintf, (a, b); bra again;";
    assert_stops(
        Budgets {
            printed_bytes: 1000,
            ..default()
        },
        print,
        9,
        OverBudget,
        "printed_bytes",
    );
    let spread = "mov.u32 %r0, %ctaid.x; mad.wide.u32 %d0, %r0, 1024, %out; red.add.u32 [%d0], 1;";
    assert_stops(
        Budgets {
            checker_bytes: 100_000,
            ..default()
        },
        spread,
        256,
        OverBudget,
        "checker_bytes",
    );
}
