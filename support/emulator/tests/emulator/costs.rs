//! The counters, on patterns whose costs can be worked out by hand.

use warpwise_emulator::{AccessKind, Profile, Space};

use crate::rig::{Arg, Rig, kernel_around, marked_line};

fn course() -> Rig {
    Rig::new(include_str!("../kernels/course-nvcc12.ptx"))
}

fn profile(rig: &mut Rig, kernel: &str, grid: u32, block: u32, args: &[&dyn Arg]) -> Profile {
    rig.tools.profile = true;
    rig.run(kernel, grid, block, args).profile.unwrap()
}

#[test]
fn sectors_grow_with_the_stride() {
    let mut rig = course();
    let (input, out) = (
        rig.buffer("in", &[0f32; 1024]),
        rig.unwritten::<f32>("out", 32),
    );
    for (stride, sectors, fewest) in [
        (0, 1, 1),
        (1, 4, 4),
        (2, 8, 4),
        (3, 12, 4),
        (8, 32, 4),
        (32, 32, 4),
    ] {
        let totals = profile(&mut rig, "strided_copy", 1, 32, &[&input, &out, &stride]).totals;
        assert_eq!(
            (totals.global_load_sectors, totals.fewest_load_sectors),
            (sectors, fewest),
            "{stride}"
        );
        assert_eq!(
            (totals.global_store_sectors, totals.fewest_store_sectors),
            (4, 4)
        );
    }
    let shifted = profile(
        &mut rig,
        "strided_copy",
        1,
        32,
        &[&(input.address + 4), &out, &1],
    );
    assert_eq!(shifted.totals.global_load_sectors, 5);
}

#[test]
fn bank_conflicts_follow_the_stride() {
    let floats = [(0, 0), (1, 0), (2, 1), (3, 0), (16, 15), (32, 31), (33, 0)];
    let doubles = [(0, 0), (1, 0), (2, 2), (16, 30), (17, 0)];
    for (kernel, cases) in [
        ("strided_floats", &floats[..]),
        ("strided_doubles", &doubles),
    ] {
        for (stride, conflicts) in cases {
            let totals = profile(&mut course(), kernel, 1, 32, &[stride]).totals;
            assert_eq!(
                totals.shared_bank_conflicts, *conflicts,
                "{kernel} {stride}"
            );
        }
    }
}

#[test]
fn lanes_part_and_meet_again_wherever_the_blocks_are_laid_out() {
    let mut rig = Rig::new(&kernel_around(
        "bra start;
         meet:  red.global.add.u32 [%out], 1; ret;
         start: mov.u32 %r0, %tid.x; setp.lt.u32 %p0, %r0, 8; @%p0 bra few;
                add.u32 %r0, %r0, 1; bra meet;
         few:   bra meet;",
    ));
    let out = rig.buffer("out", &[0]);
    let totals = profile(&mut rig, "test", 10, 32, &[&out]).totals;
    assert_eq!(totals.warp_instructions, 10 * (7 + 2 + 1));
    assert_eq!(totals.active_lanes, 10 * (7 * 32 + 2 * 24 + 8));
    assert_eq!(
        (totals.divergent_branches, totals.atomic_collisions),
        (10, 10 * 31)
    );
}

#[test]
fn a_barrier_joins_the_chains_of_its_warps() {
    // Warp 0 does three more before the middle, and warp 1 two more after it.
    let chain = |middle: &str, blocks: u32| {
        let mut rig = Rig::new(&kernel_around(&format!(
            "mov.u32 %r0, %tid.x; setp.lt.u32 %p0, %r0, 32; @!%p0 bra middle;
             add.u32 %r0, %r0, 1; add.u32 %r0, %r0, 1; add.u32 %r0, %r0, 1;
             middle: {middle}; @%p0 bra end;
             add.u32 %r0, %r0, 1; add.u32 %r0, %r0, 1;
             end: ret;"
        )));
        let out = rig.buffer("out", &[0]);
        profile(&mut rig, "test", blocks, 64, &[&out])
    };
    let of_both = 1 + 3 + 2 + 1;
    assert_eq!(chain("mov.u32 %r1, 0", 1).totals.longest_chain, of_both + 3);
    let mut joined = chain("bar.sync 0", 1);
    assert_eq!(joined.totals.longest_chain, of_both + 3 + 2);
    joined += &chain("bar.sync 0", 50);
    assert_eq!(joined.totals.longest_chain, 2 * (of_both + 3 + 2));
}

#[test]
fn all_traffic_includes_atomics() {
    let mut rig = Rig::new(&kernel_around(
        "mov.u32 %r0, %tid.x; mul.wide.u32 %d0, %r0, 4; add.u64 %d0, %d0, %out;
         ld.global.u32 %r1, [%d0]; st.global.u32 [%d0], %r1;
         atom.global.add.u32 %r1, [%d0], 0; red.global.add.u32 [%out], 1;",
    ));
    let out = rig.buffer("out", &[0; 32]);
    let totals = profile(&mut rig, "test", 1, 32, &[&out]).totals;
    assert_eq!(
        (totals.global_load_sectors, totals.global_store_sectors),
        (4, 4)
    );
    assert_eq!(totals.global_sectors, 4 + 4 + 4 + 1);
}

#[test]
fn a_way_out_by_trap_or_return_does_not_keep_lanes_apart() {
    let mut rig = Rig::new(&kernel_around(
        "mov.u32 %r0, %tid.x; setp.lt.u32 %p0, %r0, 8;
         setp.eq.u32 %p1, %r0, 99; setp.eq.u32 %p2, %r0, 31;
         @%p0 bra meet; @%p1 trap; @%p2 ret;
         meet: activemask.b32 %r1; st.u32 [%out], %r1;",
    ));
    let out = rig.unwritten::<u32>("out", 1);
    rig.run("test", 1, 32, &[&out]);
    assert_eq!(rig.read(out), [u32::MAX >> 1]);
}

#[test]
fn lines_carry_their_costs_and_samples_and_profiles_add_up() {
    let mut rig = course();
    let (input, out) = (
        rig.buffer("in", &[0f32; 64]),
        rig.unwritten::<f32>("out", 32),
    );
    let mut sum = profile(&mut rig, "strided_copy", 1, 20, &[&input, &out, &1]);
    let strided = profile(&mut rig, "strided_copy", 1, 20, &[&input, &out, &2]);
    sum += &strided;
    assert_eq!(
        sum.totals.warp_instructions,
        2 * strided.totals.warp_instructions
    );

    let number = marked_line(include_str!("../kernels/course.cu"), "strided");
    let line = sum
        .lines
        .iter()
        .find(|line| line.location.source.as_ref().unwrap().line == number)
        .unwrap();
    assert_eq!(line.counters.global_load_sectors, 3 + 5);
    let worst = &line.samples[0];
    assert_eq!(
        (worst.space, worst.kind, worst.bytes, worst.waste),
        (Space::Global, AccessKind::Load, 4, 2)
    );
    assert_eq!(
        worst.addresses[19..21],
        [Some(input.address + 19 * 8), None]
    );
}
