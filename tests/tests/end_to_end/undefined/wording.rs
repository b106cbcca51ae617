//! What findings and notes say.

use super::*;

#[test]
fn a_cure_is_in_the_kernels_language_and_fits_a_larger_block() {
    let launch = "signals four_threads_no_barrier --block 4 --arg u32[4]";
    let marks = "write-four read-four";
    found(
        RUST,
        launch,
        ("race", marks, "put a block barrier (`sync_threads()`)"),
    );
    found(
        C,
        launch,
        ("race", marks, "put a block barrier (`__syncthreads()`)"),
    );
}

#[test]
fn equal_values_are_said_to_be_equal() {
    for shape in ["--block 32", "--grid 3"] {
        let launch = format!("signals all_say_changed {shape} --arg u32[1]=0");
        found(
            ALL,
            &launch,
            ("race", "changed changed", "the values are equal"),
        );
        found(
            RUST,
            &launch,
            ("race", "changed changed", "AtomicU32::store"),
        );
    }
}

#[test]
fn all_threads_of_a_launch_are_named_alike() {
    let findings = check("c", "signals all_say_changed --block 16,16 --arg u32[1]=0").findings();
    let message = findings[0]["message"].to_string();
    assert!(message.contains("thread (1, 0) of block 0 "), "{message}");
}

#[test]
fn a_buffer_of_another_type_gets_a_note() {
    for wrong in ["f64", "i32"] {
        let launch = format!("signals halve --block 4 --arg {wrong}[]=1,2,3,4");
        noted(C, &launch, ("other-type", "halve", "takes it for `f32`s"));
    }
    clean(C, "signals halve --block 4 --arg f32[]=1,2,3,4", 0.5);
}

#[test]
fn a_grid_that_is_too_small_leaves_elements_unwritten() {
    let launch = "guard_too_wide --block 3 --arg u32[5] --arg u32=4 --device emulator";
    let text = Desk::new().launch_anywhere("c", "mistakes", launch).text();
    assert!(text.contains("1, 1, 1, ?, ?"), "{text}");
    assert!(
        text.contains("2 elements that were never written, from `out[3]` on"),
        "{text}"
    );
    let document = check("rust", &format!("mistakes {launch}")).json();
    assert_eq!(document["unwritten"], json!([[{ "start": 3, "end": 5 }]]));
    assert_eq!(document["notes"][0]["kind"], "never-written");
}

#[test]
fn a_long_list_says_that_it_was_cut() {
    let header = fs::read_to_string(ptx("c", "signals")).unwrap();
    let header: Vec<_> = header
        .lines()
        .filter(|line| line.starts_with('.'))
        .take(3)
        .collect();
    let stores: String = (0..150)
        .map(|i| format!("st.u32 [a+{}], t;\n", 4 * i))
        .collect();
    let kernel = format!(
        "{}\n.entry k(.param .u64 p) {{ .reg .u64 a; .reg .u32 t;
        ld.param.u64 a, [p]; mov.u32 t, %tid.x;\n{stores} }}",
        header.join("\n")
    );
    let desk = Desk::new().with("k.ptx", kernel);
    let mut command = desk.command("launch k.ptx k --block 2 --arg u32[150] --check");
    let text = Finished::of(&mut command).stdout;
    assert!(
        text.contains("more than 100 mistakes on the emulator; the list was cut"),
        "{text}"
    );
}
