//! Tensor cores, and the copies and vector registers that feed them.

use crate::table::{Forms, expand, forms};

/// Each warp's rows of inputs are a matrix at `%q0`, and copied to shared memory one at `%r0`.
/// `%w0` to `%w7` are the words of the thread's own row, and `%s` is where that is in shared memory.
const SPREAD: &str = ".reg .b32 %w<8>, %u<8>, %v<8>, %t<8>, %s; .reg .b64 %o;
    .shared .align 32 .b8 tile[1024];
    mov.b64 {%w0, %w1}, %a; mov.b64 {%w2, %w3}, %b; mov.b64 {%w4, %w5}, %c; mov.b64 {%w6, %w7}, %d;
    mul.wide.u32 %q1, %thread, 32; sub.u64 %q0, %in, %q1; sub.u64 %o, %out, %q1;
    mov.u32 %r0, tile; mad.lo.u32 %s, %thread, 32, %r0;
    st.shared.v2.b64 [%s], {%a, %b}; st.shared.v2.b64 [%s+16], {%c, %d}; bar.warp.sync -1;";
const WORDS: [&str; 4] = ["%x", "%y", "%z", "%w"];

pub fn table() -> Vec<Forms> {
    let mut table: Vec<Forms> = products();
    table.extend(fragments());
    table.extend(copies());
    table.push(
        forms(
            "mov.v4.b32 between vector registers",
            "b32 b32 b32 b32 <- noise64 noise64",
        )
        .body(
            ".reg .v4 .b32 %m, %n<2>; .reg .v2 .b32 %two;
        ld.global.v4.b32 %m, [%in]; $OP %n1, %m; mov.v2.b32 %two, {%n1.w, %n1.r};
        add.u32 %m.y, %two.x, %two.y; st.global.v4.b32 [%out], %m;
        ld.global.v4.b32 {%x, %y, %z, %w}, [%out];",
        ),
    );
    table
}

fn list(prefix: &str, numbers: impl IntoIterator<Item = usize>) -> String {
    let names = numbers
        .into_iter()
        .map(|number: usize| format!("{prefix}{number}"));
    format!("{{{}}}", names.collect::<Vec<String>>().join(", "))
}

fn results(count: usize) -> String {
    format!("{{{}}}", WORDS[..count].join(", "))
}

fn products() -> Vec<Forms> {
    // A change to the factors' words, and what it tries.
    let subnormal: String = (0..6)
        .map(|n: u32| format!("and.b32 %w{n}, %w{n}, 0x87FF83FF;"))
        .collect();
    let infinite: &str = "setp.eq.u32 %p0, %thread, 5; @%p0 mov.b32 %w0, 0x7C00;
        setp.eq.u32 %p0, %thread, 9; @%p0 mov.b32 %w1, 0x7E01;
        setp.lt.u32 %p0, %thread, 20; @%p0 and.b32 %w4, %w4, 0x80008000;";
    // The types, the kinds of the factors and of the start, and the registers of A, B and C.
    let cases: [(&str, &str, &str, [usize; 3], &str); 17] = [
        (
            "m16n8k16.row.col.f32.f16.f16.f32",
            "f16s",
            "f32s",
            [4, 2, 4],
            "",
        ),
        (
            "m16n8k16.row.col.f32.f16.f16.f32 of tiny numbers",
            "f16s",
            "f16s",
            [4, 2, 4],
            &subnormal,
        ),
        (
            "m16n8k16.row.col.f32.f16.f16.f32 with NaNs",
            "f16s",
            "f32s",
            [4, 2, 4],
            infinite,
        ),
        (
            "m16n8k16.row.col.f16.f16.f16.f16",
            "f16s",
            "f16s",
            [4, 2, 2],
            "",
        ),
        (
            "m16n8k16.row.col.f16.f16.f16.f16 of tiny numbers",
            "f16s",
            "f16s",
            [4, 2, 2],
            &subnormal,
        ),
        (
            "m16n8k8.row.col.f32.f16.f16.f32",
            "f16s",
            "f32s",
            [2, 1, 4],
            "",
        ),
        (
            "m16n8k8.row.col.f16.f16.f16.f16",
            "f16s",
            "f16s",
            [2, 1, 2],
            "",
        ),
        (
            "m16n8k16.row.col.f32.bf16.bf16.f32",
            "bf16s",
            "f32s",
            [4, 2, 4],
            "",
        ),
        (
            "m16n8k8.row.col.f32.bf16.bf16.f32",
            "bf16s",
            "f32s",
            [2, 1, 4],
            "",
        ),
        (
            "m16n8k8.row.col.f32.tf32.tf32.f32",
            "f32s",
            "f32s",
            [4, 2, 4],
            "",
        ),
        (
            "m16n8k4.row.col.f32.tf32.tf32.f32",
            "f32s",
            "f32s",
            [2, 1, 4],
            "",
        ),
        (
            "m8n8k16.row.col.s32.s8.s8.s32",
            "f32s",
            "f32s",
            [1, 1, 2],
            "",
        ),
        (
            "m16n8k16.row.col.s32.u8.s8.s32",
            "f32s",
            "f32s",
            [2, 1, 4],
            "",
        ),
        (
            "m16n8k32.row.col.s32.s8.u8.s32",
            "f32s",
            "f32s",
            [4, 2, 4],
            "",
        ),
        (
            "m16n8k32.row.col.s32.u8.u8.s32 past the limit",
            "f32s",
            "f32s",
            [4, 2, 4],
            NEAR_LIMIT,
        ),
        (
            "m16n8k32.row.col.satfinite.s32.u8.u8.s32",
            "f32s",
            "f32s",
            [4, 2, 4],
            NEAR_LIMIT,
        ),
        (
            "m16n8k16.row.col.f32.f16.f16.f32 from zero",
            "f16s",
            "f32s",
            [4, 2, 4],
            "mov.b32 %w6, 0;",
        ),
    ];
    const NEAR_LIMIT: &str = "mov.b32 %w6, 0x7FF80000;";
    let product =
        |(name, factor, start, [a, b, c], change): (&str, &str, &str, [usize; 3], &str)| {
            let signature: String =
                format!("{}<- {factor} {factor} {factor} {start}", "b32 ".repeat(c));
            let [a, b, start]: [String; 3] = [
                list("%w", 0..a),
                list("%w", 4..4 + b),
                list("%w", [6, 7, 7, 6].into_iter().take(c)),
            ];
            forms(format!("mma.sync.aligned.{name}"), signature).body(format!(
                "{SPREAD} {change} $OP {}, {a}, {b}, {start};",
                results(c)
            ))
        };
    let doubles: Forms = forms(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64",
        "T T <- f64s f64s f64s f64s",
    )
    .body("$OP {%x, %y}, {%a}, {%b}, {%c, %d};");
    cases.into_iter().map(product).chain([doubles]).collect()
}

/// Loads, multiplies and stores, so that nothing depends on how a fragment is laid out.
fn fragments() -> Vec<Forms> {
    // The shape, the types of the factors and of the sums, and the registers of A, B and C.
    let cases: [(&str, &str, &str, [usize; 3]); 11] = [
        ("m16n16k16", "f16", "f32", [8, 8, 8]),
        ("m16n16k16", "f16", "f16", [8, 8, 4]),
        ("m8n32k16", "f16", "f32", [8, 8, 8]),
        ("m32n8k16", "f16", "f16", [8, 8, 4]),
        ("m16n16k16", "bf16", "f32", [4, 4, 8]),
        ("m8n32k16", "bf16", "f32", [2, 8, 8]),
        ("m32n8k16", "bf16", "f32", [8, 2, 8]),
        ("m16n16k8", "tf32", "f32", [4, 4, 8]),
        ("m16n16k16", "s8", "s32", [2, 2, 8]),
        ("m32n8k16", "u8", "s32", [4, 1, 8]),
        ("m8n8k4", "f64", "f64", [1, 1, 2]),
    ];
    let mut table: Vec<Forms> = Vec::new();
    for (shape, factor, sum, counts) in cases {
        for layouts in [["row", "col", "row"], ["col", "row", "col"]] {
            let [a, b, c]: [&str; 3] = layouts;
            let types: String = match factor {
                "f16" => format!("{sum}.{sum}"),
                _ => format!("{sum}.{factor}.{factor}.{sum}"),
            };
            let entries: String = format!("{}s ", if sum == "s32" { "f32" } else { factor });
            let prefixes: [&str; 3] = if factor == "f64" {
                ["%f", "%g", "%h"]
            } else {
                ["%u", "%v", "%t"]
            };
            let [u, v, t]: [String; 3] =
                [0, 1, 2].map(|at: usize| list(prefixes[at], 0..counts[at]));
            // A narrow matrix of bytes needs a stride, since a line must be 16 bytes.
            let stride: &str = if shape == "m16n16k16" || factor == "u8" && b == "row" {
                ", %r1"
            } else {
                ""
            };
            let body: String = format!(
                "{SPREAD} .reg .f64 %f<2>, %g<2>, %h<2>; mov.u32 %r1, 16;
                wmma.load.a.sync.aligned.{a}.{shape}.global.{factor} {u}, [%q0];
                wmma.load.b.sync.aligned.{b}.{shape}.shared.{factor} {v}, [%r0]{stride};
                wmma.load.c.sync.aligned.{c}.{shape}.{sum} {t}, [%q0];
                $OP {t}, {u}, {v}, {t};
                wmma.store.d.sync.aligned.{a}.{shape}.global.{sum} [%o], {t}; bar.warp.sync -1;
                ld.global.v2.b64 {{%x, %y}}, [%out]; ld.global.v2.b64 {{%z, %w}}, [%out+16];"
            );
            let name: String = format!("wmma.mma.sync.aligned.{a}.{b}.{shape}.{types}");
            table.push(forms(name, format!("b64 b64 b64 b64 <- {}", entries.repeat(4))).body(body));
        }
    }
    for count in [1, 2, 4] {
        let name: String = format!("ldmatrix.sync.aligned.m8n8.x{count}{{,.trans}}.shared.b16");
        let signature: String = format!("{}<- f16s f16s f16s f16s", "b32 ".repeat(count));
        let body: String = format!(
            "{SPREAD} xor.b32 %s, %s, 0xB0; $OP {}, [%s];",
            results(count)
        );
        table.push(forms(name, signature).body(body));
    }
    table
}

/// Each thread copies the start of its row over the end of its neighbour's in shared memory.
fn copies() -> Vec<Forms> {
    let copy = |name: String, rest: &str| {
        forms(name, "b64 b64 <- f16s f16s f16s f16s").body(format!(
            "{SPREAD} xor.b32 %r1, %s, 32; min.u32 %r2, %thread, 16; setp.gt.u32 %p0, %thread, 9;
            $OP [%r1+16], [%in], {rest} bar.warp.sync -1; ld.shared.v2.b64 {{%x, %y}}, [%s+16];"
        ))
    };
    let plain: &str = "cp.async.cg.shared.global";
    let mut table: Vec<Forms> = (expand("{4,8,16}").into_iter())
        .map(|bytes: String| {
            let name: String = format!("cp.async.ca.shared.global of {bytes} bytes");
            copy(name, &format!("{bytes}; cp.async.wait_all;"))
        })
        .collect();
    table.extend([
        copy(format!("{plain} with zeros"), "16, %r2; cp.async.wait_all;"),
        copy(format!("{plain} or zeros"), "16, %p0; cp.async.wait_all;"),
        copy(
            format!("{plain}.L2::128B in groups"),
            "16; cp.async.commit_group; cp.async.ca.shared.global [%s], [%in+8], 8;
            cp.async.commit_group; cp.async.wait_group 1;",
        ),
    ]);
    table
}
