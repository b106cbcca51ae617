use warpwise_source::Language::{C, Rust};
use warpwise_source::{Function, Item, Lines, code_of};

const RUST: &str = r#"// Not fn add.

/// Adds.
#[kernel(
    T = [i32, f32],
    same_len(a, b),
)]
pub unsafe fn add<T>(
    a: u32,
) {
    print("}");
    // Why.
    let b = a
        .twice();
    time(|| {
        launch(b)
    })?;
    done()
}
fn add_more() {}
#[constant]
pub static FILTER: [f32; N];
impl<T> Cell<T> {

    pub(crate) const fn get() { print("{ // ", '{') }
}
#[cfg(not(target_os = "cuda"))]
fn for_the_host() {}"#;

const CUDA: &str = r#"template <typename T>
__device__ T *add(T *a,
                  int b) {
    return add(a, b - 1);
}
extern "C" __global__ void __launch_bounds__(32) kernel(int *a) { a = add(a, 1); }
__constant__ float FILTER[25];
#define A(x) \
    b(x)
A(1)
enum { D = 1, E };
static int host(void) {
    int kernel = 0;
}"#;

fn outline(file: &str, text: &str) -> String {
    let entry = |item: &Item| format!("{} {}", item.first_line, item.names.join(" "));
    Vec::from_iter(Item::all_in(file, text).iter().map(entry)).join(", ")
}

#[test]
fn comments_strings_and_characters_are_no_code() {
    assert_eq!(
        code_of("a('\\'', \"é\\\"\")/* \" \n */<'b>r#\"\"\"# // c"),
        "a(\"\"\"\", \"\"\"\"\")     \n   <'b>\"\"\"\"\"\"     "
    );
}

#[test]
fn text_that_is_cut_short_has_no_function() {
    let text = "/* é */ fn f(a: u8) { g(\"\\é\", '\\'', r#\"é\"#) }";
    assert!(Function::find(text, Rust, "f").is_some());
    for (end, _) in text.char_indices() {
        assert!(Function::find(&text[..end], Rust, "f").is_none());
        assert!(Item::all_in("x.rs", &text[..end]).len() <= 1);
    }
}

#[test]
fn rust_items_keep_their_comments_and_attributes() {
    for text in [RUST, &RUST.replace('\n', "\r\n")] {
        assert_eq!(
            outline("x.rs", text),
            "1 , 3 add, 20 add_more, 21 FILTER, 23 Cell, 27 "
        );
        let lines = Lines::new(text, Rust);
        for (name, range) in [("add", 2..19), ("FILTER", 20..22), ("get", 24..25)] {
            assert_eq!(lines.definition(name), Ok(range));
        }
    }
}

#[test]
fn only_the_device_code_of_c_has_names() {
    assert_eq!(
        outline("x.cu", CUDA),
        "1 add, 6 kernel, 7 FILTER, 8 A, 10 , 11 D E, 12 "
    );
}

#[test]
fn a_c_definition_is_told_from_a_call_and_a_local() {
    let lines = Lines::new(CUDA, C);
    for (name, range) in [
        ("add", 0..5),
        ("kernel", 5..6),
        ("FILTER", 6..7),
        ("host", 11..14),
    ] {
        assert_eq!(lines.definition(name), Ok(range));
    }
}

#[test]
fn a_name_with_two_definitions_is_refused() {
    let error = Lines::new("fn f() {}\nfn f() {}", Rust).definition("f");
    assert_eq!(error.unwrap_err(), "`f` is defined more than once");
}

#[test]
fn a_part_is_whole_statements() {
    let part = |from, to| Lines::new(RUST, Rust).part(2..19, from, to);
    assert_eq!(part("let b", "let b"), Ok(11..14));
    assert_eq!(part("let b", "launch"), Ok(11..17));
    assert_eq!(
        part("done", "print").unwrap_err(),
        "no line after `done` contains `print`"
    );
}

#[test]
fn comments_and_methods_mention_nothing() {
    let items = Item::all_in("x.rs", "a(0..B).sum(); // c");
    assert_eq!(items[0].mentions(), ["a", "0", "B"]);
}

#[test]
fn parameters_are_read_from_the_one_definition() {
    let names = |text, language| Function::find(text, language, "add")?.parameter_names();
    let rust = "fn add<T>(a: &[[u8; 4]], bins: &[u32; 256], // why\n mut n: T,\n) { if add(a) {} }";
    assert_eq!(names(rust, Rust).unwrap(), ["a", "a.len()", "bins", "n"]);

    let c = "void add(int *, int); void readd(int x) {} void add(const int a[], int n)\n{}";
    assert_eq!(names(c, C).unwrap(), ["a", "n"]);
    assert_eq!(names("void add(int a) {} void add(float b) {}", C), None);
}
