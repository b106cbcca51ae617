use warpwise_ptx::{
    Initial, Literal, Module, Operand, Panic, Param, Signature, Statement, Term, parse,
};

fn module(text: &str) -> Module {
    parse(&format!(
        ".version 8.0 .target sm_75, debug .address_size 64\n{text}"
    ))
    .unwrap()
}

#[test]
fn signatures_give_the_layout_of_parameters() {
    let module = module(
        ".extern .entry elsewhere();
         .func (.param .b32 result) helper() .noreturn { ret; }
         .visible .entry k(.param .u64 .ptr .global .align 1 p, .param .align 4 .b8 s[28])
         .maxntid 16, 8 {
             wgmma.unknown.to::everybody {a, b}, [c+-8];
         }",
    );
    let params = vec![Param { size: 8, align: 8 }, Param { size: 28, align: 4 }];
    assert_eq!(
        module.signatures(),
        [Signature {
            name: "k".into(),
            params,
            max_threads: Some(128)
        }]
    );
}

#[test]
fn numbers_in_every_notation() {
    let module = module(
        ".entry k() { op 10, 010, 0x1e, 0b11U, -1, 0f3F800000, -0d3FF0000000000000, 2.5e-1; }",
    );
    let Some([Statement::Instruction(instruction)]) = module.functions[0].body.as_deref() else {
        panic!("{module:?}");
    };
    let integers = [10, 8, 30, 3, -1].map(Literal::Integer);
    let floats = [
        Literal::Single(1f32.to_bits()),
        Literal::Double((-1f64).to_bits()),
        Literal::Double(0.25f64.to_bits()),
    ];
    let expected: Vec<_> = integers
        .into_iter()
        .chain(floats)
        .map(Operand::Literal)
        .collect();
    assert_eq!(instruction.operands, expected);
}

#[test]
fn initialisers_hold_addresses_and_size_their_array() {
    let variable = module(".global .u16 t[] = {7, 0xFF00(generic(a)+4), f};")
        .variables
        .remove(0);
    let address = |name: &str, offset, mask, is_generic| Initial::Address {
        name: name.into(),
        offset,
        mask,
        is_generic,
    };
    let expected = [
        Initial::Literal(Literal::Integer(7)),
        address("a", 4, 0xFF00, true),
        address("f", 0, u64::MAX, false),
    ];
    assert_eq!((variable.size, variable.initializer), (6, expected.into()));
}

#[test]
fn a_function_may_declare_global_and_constant_variables() {
    let text = ".entry k() { .global .u32 a[2] = {1, 2}; .const .align 8 .u64 p = generic(a); }";
    let body = module(text).functions.remove(0).body.unwrap();
    let [Statement::Variable(a), Statement::Variable(p)] = &body[..] else {
        panic!("{body:?}");
    };
    assert_eq!((a.initializer.len(), p.initializer.len()), (2, 1));
}

#[test]
fn a_trap_keeps_the_panics_before_it_and_no_other_comment() {
    let text = r#".entry k() {
        // panic: "of another instruction"
        ret;
        // panic at the disco
        // panic if !%p1: "a \u{22}b; ", low(%r1, -1)
        @%p2 trap; }"#;
    let body = module(text).functions.remove(0).body.unwrap();
    let [Statement::Instruction(ret), Statement::Instruction(trap)] = &body[..] else {
        panic!("{body:?}");
    };
    let inner = vec![Term::Register("%r1".into()), Term::Number(u64::MAX)];
    let panic = Panic {
        condition: Some(Operand::Not("%p1".into())),
        message: vec![
            Term::Text("a \"b; ".into()),
            Term::Call("low".into(), inner),
        ],
    };
    assert_eq!(ret.operands, []);
    assert_eq!(trap.operands, [Operand::Panic(Box::new(panic))]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, expected) in [
        (
            "",
            "PTX line 1: expected `.version`, with which PTX begins, found the end of the text",
        ),
        (
            ".version 8.0 /* a\nb */\n.entry k() { ret }",
            "PTX line 3: expected an operand, found `}`",
        ),
        (
            ".version 8.0\n// é\n#include",
            "PTX line 3: unexpected or unclosed `#`",
        ),
        (
            ".version 8.0 /* open",
            "PTX line 1: unexpected or unclosed `/*`",
        ),
        (
            ".version 8.0 .global .align 3 .b8 x;",
            "PTX line 1: the alignment 3 is not a power of two",
        ),
        (
            ".version 8.0 .global .b8 x[1] = {1, 2};",
            "PTX line 1: `x` has too many initial values",
        ),
        (
            ".version 8.0 .global .b64 x[4294967296][4294967296];",
            "PTX line 1: `x` is too large",
        ),
    ] {
        assert_eq!(parse(text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn long_and_deep_texts_do_not_overflow_the_stack() {
    let [open, close] = ["{", "}"].map(|brace| brace.repeat(200_000));
    assert!(parse(&format!(".version 8.0 .entry k() {open}{close}")).is_ok());
    assert!(parse(&format!(".version 8.0 .entry k() {{ mov {open}")).is_err());
    assert!(parse(&format!(".version 8.0 .global .b8 x[1] = {open}")).is_err());
    for filler in [" ", "//\n", "/**/", "a", "1", "a."] {
        assert!(parse(&format!(".version 8.0 {} ?", filler.repeat(500_000))).is_err());
    }
}
