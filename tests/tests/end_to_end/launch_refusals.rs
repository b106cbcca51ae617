//! What `launch` cannot do gets one line that names the cause.

use crate::harness::{DEVICE, Desk};

const HEADER: &str = ".version 7.0\n.target sm_75\n.address_size 64\n";

#[track_caller]
fn assert_refused(launch: &str, cause: &str) {
    let desk = Desk::new().with("halves", "1\n2.5\n");
    desk.launch("c", "arguments", launch).assert_refused(cause);
}

#[test]
fn a_value_that_cannot_be_read() {
    for (value, cause) in [
        ("5", "such as i32=5"),
        ("int=5", "the types are i8, u8"),
        ("u8=256", "outside the range 0 to 255"),
        ("u32=-1", "outside the range"),
        ("i32=1.5", "not a whole number"),
        ("f32=1e39", "too large for a 32-bit float"),
        ("f32[]=1,2,,4,5", "value 3 is empty"),
        ("f32[4]+5=0", "it can be +0 to +4"),
        ("f32[]-1=1,2", "it can be +0 to +2"),
        ("f32[]", "give a length"),
        ("f32[4]=", "give a length"),
        ("f32[-1]", "not a count"),
        ("f32[3]=1,2", "the length is 3, but there are 2 values"),
        ("f32[]=@absent", "cannot read absent"),
        ("i32[]=@halves", "line 2"),
        ("f32[99999999999999999999]", "do not fit any device"),
        ("f32[9999999999999]=0", "past the device's limit"),
        ("{}", "needs a field"),
        ("{i32=1", "ends in }"),
        (&("{".repeat(5000) + &"}".repeat(5000)), "nest"),
    ] {
        assert_refused(&format!("shape --arg {value}"), cause);
    }
}

#[test]
fn arguments_that_do_not_fit_the_parameters() {
    assert_refused("add --arg f32[1]=0", "takes 3 arguments, not 1");
    assert_refused(
        "add --arg f32[1]=0 --arg u32=1 --arg f32=1",
        "parameter 2 is 8 bytes",
    );
    assert_refused(
        "add --arg f32[1]=0 --arg u64=1 --arg i32=1",
        "parameter 3 is f32",
    );
    assert_refused("draw --arg {u8=1}", "parameter 1 is 32 bytes");
}

#[test]
fn a_shape_past_a_limit() {
    assert_refused("weigh --block 1025", "limit of 1,024");
    assert_refused("weigh --grid 1,65536", "65,535");
    assert_refused("weigh --grid 0", "grid 0 wide");
    assert_refused("weigh --grid 1,2,3,4", "one to three");
    assert_refused("weigh --shared 999999", "49,152");
}

#[test]
fn a_name_that_the_file_does_not_have() {
    assert_refused("ad", "it has add, widen");
    assert_refused("weigh --symbol WEIGHT=u32=1", "it has WEIGHTS, TOTAL");
    assert_refused("weigh --symbol WEIGHTS=u32[5]=1", "has 16 bytes");
    assert_refused("weigh --symbol WEIGHTS", "NAME=VALUE");
    assert_refused("weigh --symbol WEIGHTS=u32[4]+1=0", "+N has no meaning");
}

#[test]
fn a_file_that_is_not_ptx() {
    let unfinished = format!("{HEADER}.entry k() {{\n  mov.u32 %r1 %r2;\n}}");
    for (contents, cause) in [
        (unfinished.as_bytes(), "line 5"),
        (b"", "empty"),
        (b"\x7fELF\x02\x01\x00\x00\x01", "not text"),
    ] {
        let desk = Desk::new().with("k.ptx", contents);
        desk.exactly(&format!("launch k.ptx k --device {DEVICE}"))
            .assert_refused(cause);
    }
    Desk::new()
        .exactly("launch k.ptx k")
        .assert_refused("cannot read k.ptx");
}

#[test]
fn what_the_emulator_cannot_run_and_a_gpu_cannot_check() {
    let desk = Desk::new().with(
        "k.ptx",
        format!("{HEADER}.entry k() {{\n  wgmma.fence.sync.aligned;\n}}"),
    );
    desk.exactly("launch k.ptx k --device emulator")
        .assert_refused("`wgmma.fence.sync.aligned` at PTX line 5");
    desk.exactly("launch k.ptx k --check --device 0")
        .assert_refused("needs the emulator");
}
