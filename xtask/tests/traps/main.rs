//! One test for each trap in `docs/toolchain.md`, on the PTX of `fixtures/traps`.

#[path = "../common/mod.rs"]
mod common;
mod fixture;

use std::fs;

use common::xtask;
use fixture::{MODULES, count, kernel, lines_marked, lines_of, opcodes};

#[test]
fn a_barrier_is_never_duplicated() {
    assert_eq!(count("guarded_barrier", "bar.sync"), 1);
    assert_eq!(count("guarded_assembly", "bar.warp.sync"), 1);
    assert_eq!(count("guarded_call", "call"), 1);
    assert_eq!(count("barrier_in_loop", "bar.sync"), 1);
}

#[test]
fn orderings_become_fences() {
    let (add, fence) = ("atom.global.add.u32", "fence.acq_rel.gpu");
    let order = |name| opcodes(name, &["atom", "fence", "membar"]);
    assert_eq!(order("add_relaxed"), [add]);
    assert_eq!(order("add_acquire"), [add, fence]);
    assert_eq!(order("add_release"), [fence, add]);
    assert_eq!(order("add_acq_rel"), [fence, add, fence]);
    assert_eq!(order("add_seq_cst"), ["fence.sc.gpu", add, fence]);
}

#[test]
fn a_lock_acquires_and_releases() {
    let expected = [
        "atom.acquire.gpu.global.cas.b32",
        "st.global.b32",
        "st.release.gpu.global.b32",
    ];
    assert_eq!(opcodes("spin_lock", &["atom", "st."]), expected);
}

#[test]
fn a_float_atomic_is_one_instruction() {
    assert_eq!(
        opcodes("add_float", &["atom", "bra", "call", "setp"]),
        ["atom.relaxed.gpu.add.f32"]
    );
    let expected = [
        "fence.sc.gpu",
        "ld.acquire.gpu.u32",
        "st.release.gpu.u32",
        "atom.acq_rel.gpu.or.b32",
    ];
    assert_eq!(
        opcodes("ordered_floats", &["fence", "ld.acquire", "st.", "atom"]),
        expected
    );
}

#[test]
fn atomics_and_fences_of_cuda_std_have_their_own_scope() {
    for (name, scope) in [("in_a_block", ".cta"), ("in_the_system", ".sys")] {
        let all = opcodes(name, &["atom", "fence", "ld.acquire", "st."]);
        assert_eq!(all.len(), 5);
        assert!(all.iter().all(|opcode| opcode.contains(scope)), "{all:?}");
    }
}

#[test]
fn narrow_atomics_stay_inside_their_statics_and_keep_their_orderings() {
    let declaration = |name| MODULES["atomics"].lines().find(|line| line.contains(name));
    for name in [
        "LOCK[4]",
        "TICKETS[8] = {7, 0, 7, 0, 7",
        "SHARED[8]",
        "SEEN_BY_THE_HOST[1]",
    ] {
        assert!(declaration(name).expect(name).contains(".align 4"));
    }
    let (swap, fence) = ("atom.relaxed.gpu.global.cas.b32", "fence.acq_rel.gpu");
    let order = |name| opcodes(name, &["atom", "fence", "st.release"]);
    assert_eq!(order("narrow_swap"), [fence, swap, fence]);
    let mut lock = order("narrow_lock");
    lock.sort();
    assert_eq!(lock, [swap, fence, "st.release.gpu.global.b8"]);
}

#[test]
fn reads_of_memory_that_nothing_writes_are_kept() {
    assert_eq!(count("read_unwritten_shared", "ld.shared"), 2);
    assert_eq!(count("read_unwritten_local", "ld.local"), 2);
}

#[test]
fn a_message_costs_neither_memory_nor_arithmetic_nor_unrolling() {
    assert_eq!(count("checked_sum", "ld.global"), 7);
    assert_eq!(
        opcodes("checked_sum", &["st.local", "call", "mul", "mad"]),
        [""; 0]
    );
    assert_eq!(kernel("checked_sum").matches("\" at \"").count(), 7);
}

#[test]
fn each_panic_traps_on_its_own_line() {
    let source = include_str!("../../fixtures/traps/src/panics.rs");
    assert_eq!(
        lines_of("panic_either_way", "trap;"),
        lines_marked(source, "// either")
    );
    assert_eq!(
        lines_of("five_panics", "trap;"),
        lines_marked(source, "// panics")
    );
    assert_eq!(
        lines_of("five_panics", "st.global"),
        lines_marked(source, "// stores")
    );
}

#[test]
fn lines_name_only_the_kernel_crate_and_nothing_names_this_machine() {
    for (name, ptx) in MODULES.iter() {
        let files: Vec<_> = ptx.lines().filter(|line| line.contains(".file")).collect();
        assert!(!files.is_empty(), "{name}");
        assert!(
            files
                .iter()
                .all(|file| file.contains("\"xtask/fixtures/traps/src/")),
            "{files:?}"
        );
        for noise in [
            env!("CARGO_MANIFEST_DIR"),
            ".section",
            "debug",
            "_ZN",
            "_RN",
        ] {
            assert!(!ptx.contains(noise), "{name} has {noise}");
        }
    }
}

#[test]
fn a_multiplication_and_an_addition_fuse() {
    assert_eq!(
        opcodes("multiply_add", &["fma", "mul", "add"]),
        ["fma.rn.f32"]
    );
}

#[test]
fn sine_and_cosine_come_from_libm_unfused() {
    assert_eq!(opcodes("sine_and_cosine", &["sin", "cos", "fma"]), [""; 0]);
    assert!(count("sine_and_cosine", "mul.rn.f64") > 0);
}

#[test]
fn a_square_root_from_libm_is_one_instruction() {
    assert_eq!(
        opcodes("libm_square_root", &["sqrt", "bra", "call"]),
        ["sqrt.rn.f32"]
    );
}

#[test]
fn a_remainder_is_not_computed_by_float_division() {
    assert_eq!(count("remainder", "cvt.rzi.f32.f32"), 0);
    assert!(count("remainder", "clz") > 0, "libm works on the bits");
}

#[test]
fn log2_has_base_two() {
    assert!(kernel("log2_of_eight").contains(&format!(", {};", 3.0_f32.to_bits())));
}

#[test]
fn arrays_by_value_stay_in_registers() {
    assert!(!kernel("arrays_by_value").contains("local"));
    assert_eq!(count("arrays_by_value", "bra"), 0);
}

#[test]
fn loops_over_slices_are_unrolled_by_four() {
    // Four in the loop, and three for what is left.
    assert_eq!(count("sum_of_firsts", "add.f32"), 7);
    assert_eq!(count("checked_gather", "add.f32"), 7);
    assert_eq!(count("checked_gather", "trap"), 7);
}

#[test]
fn a_longer_array_stays_in_registers() {
    assert_eq!(count("long_array", "st.local"), 0);
}

#[test]
fn loops_get_neither_divisions_nor_wider_counters() {
    assert_eq!(count("strided_copy", "div"), 0);
    assert!(!opcodes("narrow_counter", &["setp"]).concat().contains("64"));
}

#[test]
fn checks_on_one_line_merge_unless_a_load_or_a_barrier_must_come_first() {
    let order = |name| opcodes(name, &["trap", "ld.global", "bar"]).join(" ");
    let load = "ld.global.nc.b32";
    assert_eq!(
        order("checks_in_a_row"),
        format!("trap {load} {load} {load}")
    );
    assert_eq!(count("checks_in_a_row", "setp"), 3);
    assert_eq!(count("checks_that_must_wait", "trap"), 3);
}

#[test]
fn a_cast_to_an_integer_is_one_instruction() {
    assert_eq!(
        opcodes("casts", &["cvt.r", "setp", "min", "max"]),
        ["cvt.rzi.u8.f32", "cvt.rzi.s32.f32"]
    );
}

#[test]
fn only_slices_that_nobody_writes_are_read_through_the_read_only_cache() {
    let mut loads = opcodes("copy_first", &["ld.global"]);
    loads.sort();
    assert_eq!(loads, ["ld.global.b32", "ld.global.nc.b32"]);
}

#[test]
fn parameters_are_laid_out_as_in_c() {
    let parameters = |name| {
        let declarations = kernel(name)
            .split_once(')')
            .unwrap()
            .0
            .replace(".ptr .align 4 ", "");
        let declarations = declarations.replace(&format!("{name}_param"), "");
        declarations
            .split_whitespace()
            .filter(|&word| word != ".param")
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        parameters("copy_first"),
        ".u64 _0, .u64 _1, .u64 _2, .u64 _3"
    );
    assert!(parameters("by_value").starts_with(".u8 _0, .align 8 .b8 _1[24], .f32 _2, .u64 "));
}

#[test]
fn constant_memory_is_visible_and_never_compared_with_null() {
    assert!(MODULES["memory-spaces"].contains(".visible .const .align 4 .b8 WEIGHTS[256];"));
    assert!(count("sum_constants", "ld.const") > 0);
    assert_eq!(count("sum_constants", "cvta.to.const"), 0);
}

#[test]
fn shared_memory_is_addressed_as_such() {
    assert_eq!(
        opcodes("count_in_shared", &["atom"]),
        ["atom.shared.add.u32"]
    );
    assert!(
        MODULES["memory-spaces"].contains(".extern .shared .align 16 .b8 _Zcuda_std_dyn_shared[];")
    );
    assert!(kernel("swap_in_dynamic_shared").contains("st.shared.b32 \t[%r"));
    assert!(
        !kernel("swap_in_dynamic_shared").contains("shared.b32 \t[%rd"),
        "addresses have 32 bits"
    );
}

#[test]
fn each_top_level_module_holds_only_what_it_uses() {
    let holders = |text| {
        MODULES
            .iter()
            .filter(move |(_, ptx)| ptx.contains(text))
            .map(|(name, _)| name)
    };
    assert!(holders("vprintf").eq(["printing"]));
    assert!(holders("WEIGHTS").eq(["memory-spaces"]));
    assert!(holders(".entry by_value(").eq(["memory-spaces"]));
}

#[test]
fn printing_looks_for_percent_signs() {
    let code = kernel("print_percent");
    let percent = format!(", {};", b'%');
    assert!(code.contains("vprintf"));
    assert!(
        code.lines()
            .any(|line| line.contains("setp") && line.ends_with(&percent))
    );
}

#[test]
fn the_inline_assembly_of_cuda_std_is_whole() {
    assert!(kernel("special_registers").contains("%laneid;"));
    assert_eq!(
        kernel("pointer_spaces")
            .matches("{ .reg .pred p; isspacep.")
            .count(),
        2
    );
    assert_eq!(
        opcodes("votes_and_fences", &["membar"]),
        ["membar.gl", "membar.sys"]
    );
}

#[test]
fn ptxas_accepts_every_module() {
    let folder = tempfile::tempdir().unwrap();
    for (name, ptx) in MODULES.iter() {
        fs::write(folder.path().join(format!("{name}.ptx")), ptx).unwrap();
    }
    let messages = xtask(&["check-ptx"], folder.path()).unwrap();
    assert!(
        messages.contains(&format!("all {} modules", MODULES.len())),
        "{messages}"
    );
}

#[test]
fn launch_bounds_reach_the_assembler() {
    assert!(kernel("bounded").contains(".maxntid 128\n.minnctapersm 3\n"));
    assert!(kernel("bounded_in_threads").contains(".maxntid 64\n{"));
    assert!(!MODULES["hints"].contains("Hint"));
}

#[test]
fn loops_are_unrolled_as_far_as_they_ask() {
    assert_eq!(count("unrolled_whole", "fma"), 32 * 64);
    assert!(!kernel("unrolled_whole").contains(".local"));
    assert_eq!(count("unrolled_nest", "fma"), 16 * 16);
    assert_eq!(count("unrolled_by_eight", "add.f32"), 8);
    assert_eq!(count("not_unrolled", "add.f32"), 1);
}

#[test]
fn a_kernel_for_a_newer_architecture_is_in_a_module_apart() {
    let (old, new) = (&MODULES["hints"], &MODULES["hints.sm80"]);
    assert!(old.contains(".target sm_75") && !old.contains("newer"));
    assert!(new.contains(".target sm_80") && new.contains(".entry newer("));
    assert_eq!(new.matches(".entry").count(), 1);
}

#[test]
fn a_loop_is_not_copied_for_a_condition_that_differs_by_lane() {
    assert_eq!(count("guarded_by_lane", "st.global"), 8);
}

#[test]
fn a_guarded_load_is_alone_under_its_condition() {
    let after_loads = |name| -> Vec<Vec<&str>> {
        let branches = kernel(name).split("ld.global").skip(1);
        let rest = branches.map(|text| text.split("\n$L__").next().unwrap().lines().skip(1));
        rest.map(|lines| lines.filter(|line| !line.contains(".loc")).collect())
            .collect()
    };
    assert_eq!(after_loads("guarded_pair"), [[""; 0]; 2]);
    assert_eq!(
        opcodes("guarded_pair", &["shl.b32", "or."]),
        ["shl.b32", "or.b32"]
    );
    // Out there, the shift would change the default too.
    assert!(after_loads("guarded_with_a_default")[0][0].contains("shl"));
}

#[test]
fn a_wide_store_stays_whole_beside_narrow_ones() {
    assert_eq!(count("wide_or_narrow", "st.global.v4"), 1);
}
