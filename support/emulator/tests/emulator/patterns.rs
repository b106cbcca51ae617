//! Correct cooperation between threads must make progress, and raise no alarm.

use warpwise_emulator::Budgets;

use crate::rig::{Rig, kernel_around};

fn rigs() -> Vec<Rig> {
    Rig::each_build("patterns", &[include_str!("../kernels/patterns.ptx")])
}

#[test]
fn a_lock_that_every_lane_takes() {
    for mut rig in rigs() {
        let (lock, total) = (rig.buffer("lock", &[0]), rig.buffer("total", &[0]));
        rig.run("lock_in_every_thread", 40, 100, &[&lock, &total]);
        assert_eq!(rig.read(total), [4000]);
    }
}

#[test]
fn a_lock_in_shared_memory() {
    for mut rig in rigs() {
        let totals = rig.unwritten::<i32>("totals", 3);
        rig.run("lock_in_shared_memory", 3, 96, &[&totals]);
        assert_eq!(rig.read(totals), [288; 3]);
    }
}

#[test]
fn the_last_block_finishes() {
    for mut rig in rigs() {
        let partials = rig.unwritten::<i32>("partials", 300 * 70);
        let (done, total) = (rig.buffer("done", &[0]), rig.buffer("total", &[0]));
        rig.run("last_block_finishes", 300, 70, &[&partials, &done, &total]);
        assert_eq!(rig.read(total), [300 * 70]);
    }
}

#[test]
fn each_block_waits_for_the_one_before() {
    for mut rig in rigs() {
        let (sums, ready) = (
            rig.unwritten::<i32>("sums", 5000),
            rig.buffer("ready", &[0; 5000]),
        );
        rig.run("chain_of_blocks", 5000, 1, &[&sums, &ready]);
        assert_eq!(rig.read(sums), (1..=5000).collect::<Vec<_>>());
    }
}

#[test]
fn all_blocks_wait_for_each_other() {
    for mut rig in rigs() {
        let (cells, out) = (
            rig.unwritten::<i32>("cells", 6400),
            rig.unwritten::<i32>("out", 6400),
        );
        let arrived = rig.buffer("arrived", &[0]);
        rig.run("barrier_for_the_grid", 100, 64, &[&cells, &arrived, &out]);
        assert_eq!(rig.read(out), (0..6400).rev().collect::<Vec<_>>());
    }
}

#[test]
fn release_and_acquire() {
    for mut rig in rigs() {
        let [data, flag, out] = ["data", "flag", "out"].map(|name| rig.buffer(name, &[0]));
        rig.run("release_and_acquire", 2, 1, &[&data, &flag, &out]);
        assert_eq!(rig.read(out), [7]);
    }
}

#[test]
fn warp_barriers() {
    for mut rig in rigs() {
        let out = rig.buffer("out", &[0; 32]);
        rig.run("warp_barriers_on_both_sides", 1, 32, &[&out]);
        assert_eq!(rig.read(out), [1, 2].repeat(16));
        rig.run("warp_barriers", 1, 32, &[&out]);
        assert_eq!(rig.read(out)[0], 496);
    }
}

#[test]
fn threads_may_return_before_a_barrier() {
    for mut rig in rigs() {
        let out = rig.unwritten::<i32>("out", 45);
        rig.run("return_before_barrier", 1, 128, &[&45, &out]);
        assert_eq!(rig.read(out), (0..45).rev().collect::<Vec<_>>());
    }
}

#[test]
fn barriers_for_part_of_a_block() {
    for mut rig in rigs() {
        let out = rig.unwritten::<i32>("out", 128);
        rig.run("barrier_for_two_warps", 1, 128, &[&out]);
        assert_eq!(rig.read(out), (0..128).map(|i| i ^ 32).collect::<Vec<_>>());
    }
}

#[test]
fn blocks_may_write_neighbouring_bytes() {
    for mut rig in rigs() {
        let bytes = rig.buffer("bytes", &[4u8; 7 * 999]);
        rig.run("neighbouring_bytes", 7, 999, &[&bytes]);
        assert_eq!(rig.read(bytes), [5; 7 * 999]);
    }
}

#[test]
fn an_atomic_built_from_compare_and_swap() {
    for mut rig in rigs() {
        let maximum = rig.buffer("maximum", &[0f32]);
        rig.run("maximum_by_compare_and_swap", 10, 100, &[&maximum]);
        assert_eq!(rig.read(maximum), [999.0]);
    }
}

#[test]
fn freed_heap_memory_may_go_to_another_thread() {
    for mut rig in rigs() {
        let out = rig.unwritten::<i32>("out", 640);
        rig.run("reuse_the_heap", 10, 64, &[&out]);
        assert_eq!(rig.read(out), (0..640).map(|i| i % 8).collect::<Vec<_>>());
    }
}

#[test]
fn a_thread_sees_its_own_counting() {
    let mut rig = Rig::new(&kernel_around(
        "red.add.u32 [%out], 2; ld.relaxed.gpu.u32 %r0, [%out]; st.u32 [%out+4], %r0;",
    ));
    let out = rig.buffer("out", &[0; 2]);
    rig.run("test", 1, 32, &[&out]);
    assert_eq!(rig.read(out), [64; 2]);
}

#[test]
fn waiting_for_a_busy_thread_is_no_hang() {
    for worker in [1, 32] {
        let mut rig = Rig::new(&kernel_around(&format!(
            "mov.u32 %r0, %tid.x; setp.eq.u32 %p0, %r0, {worker}; @%p0 bra work;
             wait: ld.volatile.u32 %r1, [%out]; setp.eq.u32 %p1, %r1, 0; @%p1 bra wait; ret;
             work: add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 1000000; @%p1 bra work;
             st.volatile.u32 [%out], %r2;"
        )));
        rig.device.set_budgets(Budgets {
            waiting_instructions: 1000,
            ..Budgets::default()
        });
        let out = rig.buffer("out", &[0]);
        rig.run("test", 1, 64, &[&out]);
        assert_eq!(rig.read(out), [1_000_000]);
    }
}
