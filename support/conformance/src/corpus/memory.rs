//! Loads, stores, addresses and textures.

use cust::sys::CUarray_format::{
    CU_AD_FORMAT_FLOAT, CU_AD_FORMAT_SIGNED_INT32, CU_AD_FORMAT_UNSIGNED_INT32,
};

use crate::case::Texels;
use crate::table::{Forms, forms};

const ANY: &str = "{b8,b16,b32,b64,u8,u16,u32,u64,s8,s16,s32,s64,f32,f64}";
const PAIRED: &str = "{u8,s8,u16,s16,b32,f32,b64,f64}";
const IN_FOURS: &str = "{u8,s8,u16,s16,b32,f32}";
const FILL: &str = "st.v2.b64 [%generic], {%a, %b};";
const CLEAR: &str = "mov.b64 %q0, -1; st.v2.b64 [%generic], {%q0, %q0};";
const READ_BACK: &str = "ld.v2.b64 {%x, %y}, [%generic];";
const TABLE: &str = ".align 16 .b32 table[8] = \
    {0x80FF7F01, 2, -3, 0x7FC00001, 0xFEDCBA98, 0x01234567, 0x8000FFFF};";

/// A way to reach memory: by a space's own address or by a generic one.
pub struct Route {
    space: &'static str,
    is_generic: bool,
}

impl Route {
    pub fn to(spaces: &[&'static str]) -> Vec<Self> {
        let both = |&space| [false, true].map(|is_generic| Self { space, is_generic });
        spaces.iter().flat_map(both).collect()
    }

    /// Forms of `opcode` in which `[%cell]` is 16 bytes of the thread's own, as is `[%generic]`.
    pub fn forms(&self, opcode: &str, modifiers: &str, signature: &str, body: &str) -> Forms {
        let space = self.space;
        let place = match space {
            "global" => "mov.u64 %cell, %out;",
            "local" => ".local .align 16 .b8 cells[16]; mov.u64 %cell, cells;",
            _ => {
                ".shared .align 16 .b8 cells[512]; mov.u64 %cell, cells;
                 mad.wide.u32 %cell, %thread, 16, %cell;"
            }
        };
        let (pattern, switch) = if self.is_generic {
            (
                format!("{opcode}.{modifiers} in {space}"),
                "mov.u64 %cell, %generic;",
            )
        } else {
            (format!("{opcode}.{space}.{modifiers}"), "")
        };
        forms(pattern, signature).body(format!(
            ".reg .b64 %cell, %generic; {place}
             cvta.{space}.u64 %generic, %cell; {switch}
             {body}"
        ))
    }
}

pub fn loads() -> Vec<Forms> {
    let mut table = Vec::new();
    for route in Route::to(&["global", "shared", "local"]) {
        let mut load = |modifiers: &str, results: &str, operands: &str| {
            let signature = format!("{results} <- noise64 noise64");
            table.push(route.forms(
                "ld",
                modifiers,
                &signature,
                &format!("{FILL} $OP {operands};"),
            ));
        };
        load(ANY, "T", "%x, [%cell+8]");
        load(&format!("v2.{PAIRED}"), "T T", "{%x, %y}, [%cell]");
        load(
            &format!("v4.{IN_FOURS}"),
            "T T T T",
            "{%x, %y, %z, %w}, [%cell]",
        );
        load("{u,s}{8,16,32} widening", "b64", "%x, [%cell+4]");
    }
    let from_inputs = |pattern| forms(pattern, "T <- noise32").body("$OP %x, [%in];");
    table.extend([
        from_inputs("ld.global.{ca,cg,cs,lu,cv,nc,L1::evict_last,L1::no_allocate,L2::128B}.u32"),
        from_inputs("ld.{weak,volatile}.global.u32"),
        from_inputs("ld.{relaxed,acquire}.{cta,gpu,sys}.global.u32"),
        forms(
            "{prefetch.global.L1,prefetch.global.L2,prefetch.L2,prefetchu.L1}",
            "u32 <- noise32",
        )
        .body("$OP [%in]; mov.u32 %x, %a;"),
        forms("ldu.global.{u8,s16,u32,f64}", "T <-")
            .declaring(&format!(".global {TABLE}"))
            .body("$OP %x, [table+16];"),
        forms(format!("ld.const.{ANY}"), "T T <- small")
            .declaring(&format!(".const {TABLE}"))
            .body(
                "$OP %x, [table+16]; and.b32 %r0, %a, 3;
                 mov.u64 %q0, table; mad.wide.u32 %q0, %r0, 8, %q0; $OP %y, [%q0];",
            ),
        forms("ld.v4.b32 in const", "T T T T <-")
            .declaring(&format!(".const {TABLE}"))
            .body("cvta.const.u64 %q0, table; $OP {%x, %y, %z, %w}, [%q0+16];"),
    ]);
    table.extend(addresses());
    table.extend(textures());
    table
}

pub fn stores() -> Vec<Forms> {
    let mut table = Vec::new();
    for route in Route::to(&["global", "shared", "local"]) {
        let mut store = |modifiers: &str, operands: &str, instruction: &str| {
            let body = format!("{CLEAR} {instruction} {READ_BACK}");
            table.push(route.forms("st", modifiers, &format!("b64 b64 <- {operands}"), &body));
        };
        store(ANY, "T", "$OP [%cell+8], %a;");
        store("{u8,u16,u32} narrowing", "noise64", "$OP [%cell+4], %a;");
        for (types, noise) in [("{u8,s16}", "noise16"), ("{b32,f32}", "noise32")] {
            let two = format!("{noise} {noise}");
            store(&format!("v2.{types}"), &two, "$OP [%cell+8], {%a, %b};");
            store(
                &format!("v4.{types}"),
                &format!("{two} {two}"),
                "$OP [%cell], {%a, %b, %c, %d};",
            );
        }
        store("v2.{b64,f64}", "noise64 noise64", "$OP [%cell], {%a, %b};");
    }
    let to_outputs = |pattern| {
        forms(pattern, "T <- noise32").body("$OP [%out+8], %a; ld.global.u32 %x, [%out+8];")
    };
    let fence = |pattern| {
        forms(pattern, "u32 <- noise32")
            .body("st.global.u32 [%out+8], %a; $OP; ld.global.u32 %x, [%out+8];")
    };
    table.extend([
        to_outputs("st.global.{wb,cg,cs,wt,L1::evict_first}.u32"),
        to_outputs("st.{weak,volatile}.global.u32"),
        to_outputs("st.{relaxed,release}.{cta,gpu,sys}.global.u32"),
        fence("membar.{cta,gl,sys}"),
        fence("fence{,.sc,.acq_rel,.acquire,.release}.{cta,gpu,sys}"),
    ]);
    table
}

fn addresses() -> Vec<Forms> {
    let in_space = |space: &str| {
        let variable = format!(".{space} .align 4 .b8 bytes[16];");
        let (outside, inside) = if space == "local" {
            ("", &*variable)
        } else {
            (&*variable, "")
        };
        let address = format!(
            "{inside} mov.u64 %q0, bytes; cvt.u64.u32 %q1, %a; add.u64 %q1, %q0, %q1;
             cvta.{space}.u64 %q1, %q1;"
        );
        [
            forms(
                format!("isspacep.{{global,shared,shared::cta,local,const}} of {space}"),
                "pred <- small",
            )
            .declaring(outside)
            .body(format!("{address} $OP %x, %q1;")),
            forms(format!("cvta.to.{space}.u64"), "T <- small")
                .declaring(outside)
                .body(format!("{address} $OP %x, %q1; sub.u64 %x, %x, %q0;")),
        ]
    };
    ["global", "shared", "local", "const"]
        .into_iter()
        .flat_map(in_space)
        .collect()
}

fn textures() -> Vec<Forms> {
    let formats = [
        ("f32", CU_AD_FORMAT_FLOAT),
        ("s32", CU_AD_FORMAT_SIGNED_INT32),
        ("u32", CU_AD_FORMAT_UNSIGNED_INT32),
    ];
    let fetches = |(ty, format)| {
        [1, 2, 4].map(|channels| {
            forms(
                format!("tex.1d.v4.{ty}.s32 of {channels} channels"),
                "D D D D <- texel",
            )
            .texture(Texels {
                format,
                channels,
                image: None,
            })
            .body("ld.param::entry.u64 %q0, [texture]; $OP {%x, %y, %z, %w}, [%q0, {%a}];")
        })
    };
    formats.into_iter().flat_map(fetches).collect()
}
