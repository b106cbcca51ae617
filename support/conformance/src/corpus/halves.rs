//! Floats of 16 bits, alone and in pairs.

use crate::case::Shape;
use crate::table::{Forms, forms};

const F16: &str = "{f16,f16x2}";
const BF16: &str = "{bf16,bf16x2}";
const ALL: &str = "{f16,f16x2,bf16,bf16x2}";

pub fn table() -> Vec<Forms> {
    let each_cell = ".shared .align 4 .b32 cells[32]; mov.u32 %r0, cells;
        mad.lo.u32 %r0, %thread, 4, %r0;";
    vec![
        forms(
            format!("{{add,sub,mul}}{{,.rn.ftz,.sat}}.{F16}"),
            "T <- T T",
        ),
        forms(format!("{{add,sub,mul}}.{BF16}"), "T <- T T"),
        forms(format!("fma.rn{{,.ftz,.sat,.relu}}.{F16}"), "T <- T T T"),
        forms(format!("fma.rn{{,.relu}}.{BF16}"), "T <- T T T"),
        forms(format!("{{neg,abs}}.{ALL}"), "T <- T"),
        forms("{neg,abs}.ftz.f16", "T <- T"),
        forms(format!("{{min,max}}{{,.NaN}}.{ALL}"), "T <- T T"),
        forms("{min,max}.ftz.f16", "T <- T T"),
        forms(
            "{tanh.approx.f16,tanh.approx.bf16,ex2.approx.f16,ex2.approx.ftz.bf16}",
            "T <- T",
        ),
        forms(
            "setp.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan,lt.ftz}.f16",
            "pred <- T T",
        ),
        forms("setp.{lt,neu}.bf16", "pred <- T T"),
        forms("setp.{le,gtu}.{f16x2,bf16x2}", "pred pred <- T T").body("$OP %x|%y, %a, %b;"),
        forms("setp.lt.{and,or,xor}.f16", "pred <- T T pred"),
        forms(
            "set.lt.{f16.f16,f16x2.f16x2,bf16.bf16,bf16x2.bf16x2}",
            "D <- T T",
        ),
        forms(
            "set.geu.{u16.f16,s16.bf16,s32.f16,u32.f16x2,u32.bf16x2}",
            "D <- T T",
        ),
        forms(
            "cvt.{rn,rz}{,.relu,.satfinite}.{f16x2,bf16x2}.f32",
            "D <- T T",
        ),
        forms("cvt.rn.{relu,satfinite}.{f16,bf16}.f32", "D <- T"),
        forms("cvt.{rna,rn,rz}.tf32.f32", "b32 <- T"),
        forms(format!("atom.global.add.noftz.{ALL}"), "T T <- T T")
            .body("$OP %x, [%in], %b; $OP %y, [%in], %b;"),
        forms("red.shared.add.noftz.{f16x2,bf16x2}", "T <- T T")
            .shaped(Shape::line(6, 32))
            .body(format!(
                "{each_cell} st.shared.b32 [%r0], %a; $OP [%r0], %b; ld.shared.b32 %x, [%r0];"
            )),
    ]
}
