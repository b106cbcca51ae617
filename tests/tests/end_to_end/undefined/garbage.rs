//! A value that nobody wrote is followed to where it is used.

use super::*;

#[test]
fn garbage_is_followed_from_every_kind_of_memory() {
    let counts = "garbage uncleared_counts --arg u32[]=1,2,1,3 --arg u32[1]";
    found(
        C,
        counts,
        (UNWRITTEN, "count count-out", "element 1 of a local array"),
    );
    let heap = "garbage fresh_from_the_heap --block 2 --arg u32[2]";
    found(ALL, heap, (UNWRITTEN, "heap heap-out", "from the heap"));
    let vector = "garbage one_of_four --block 4 --arg f32[4] --arg u32=3";
    found(ALL, vector, (UNWRITTEN, "four four-out", "`cells[3]`"));
    let twice = "garbage passed_on --block 32 --arg u32[1] --arg u32=5";
    found(ALL, twice, (UNWRITTEN, "pass pass-out", "[26]` in shared"));
    let unset = "garbage sum_never_set --arg f32[]=1,2 --arg f32[1] --arg u32=2";
    found(
        C,
        unset,
        (UNWRITTEN, "never-set", "before it is given a value"),
    );
}

#[test]
fn a_local_array_in_rust_starts_as_garbage() {
    let launch = "garbage uncleared_counts --arg u32[]=1,2,1,3 --arg u32[1]";
    let findings = check("rust", launch).findings();
    assert_eq!(findings[0]["kind"], UNWRITTEN);
}

#[test]
fn garbage_is_reported_where_it_is_used() {
    let index = "garbage garbage_index --block 8 --arg u32[4]=0 --arg u32=8";
    found(
        ALL,
        index,
        (UNWRITTEN, "place place-used", "makes an address"),
    );
    let condition = "garbage garbage_condition --block 8 --arg u32[1]=0 --arg u32=8";
    found(
        ALL,
        condition,
        (UNWRITTEN, "flag flag-used", "which way to go"),
    );
    found(
        C,
        "garbage printed_garbage --arg u32=0",
        (UNWRITTEN, "print print-out", "prints it"),
    );
}

#[test]
fn garbage_points_at_the_return_that_left_it() {
    let launch = "garbage return_before_loading --block 32 --arg u32[32] --arg u32=20";
    found(
        ALL,
        launch,
        (UNWRITTEN, "tile return", "thread 20 of block 0 returns"),
    );
}

#[test]
fn garbage_that_is_dropped_is_no_mistake() {
    clean(
        ALL,
        "garbage guarded_read --block 64 --arg u32[1] --arg u32=10",
        10.0,
    );
    clean(
        ALL,
        "meetings guarded_shuffle --block 32 --arg f32[1] --arg u32=20",
        20.0,
    );
    clean(
        C,
        "garbage copy_with_padding --block 2 --arg u32[1] --arg u32[4]",
        7.0,
    );
}
