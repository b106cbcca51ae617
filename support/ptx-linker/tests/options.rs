//! Each option of `cuda_builder` changes the PTX or is refused. Through the builder, every change
//! of options would compile `core` again, so these tests link a kernel written in LLVM IR.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use warpwise_ptx_linker::{Job, link, llvm_search, split};

const ARITHMETIC: &str = r#"
define ptx_kernel void @arithmetic(float %a, float %b, ptr %out) section "kernel:demo::lesson" {
  %product = fmul float %a, %b
  %sum = fadd float %product, %a
  %quotient = fdiv float %sum, %b
  %root = call float @_ZN4libm4math4sqrt5sqrtf17h0123456789abcdefE(float %quotient)
  store float %root, ptr %out
  ret void
}
define float @_ZN4libm4math4sqrt5sqrtf17h0123456789abcdefE(float %x) {
  ret float %x
}
define float @__nv_sqrtf(float %x) {
  %root = call float @llvm.sqrt.f32(float %x)
  ret float %root
}
"#;

const DEFAULTS: &str = "-arch=compute_75 --override-libm";

fn compile(ir: &str, options: &str) -> Result<String> {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let sysroot = String::from_utf8(Command::new(rustc).arg("--print=sysroot").output()?.stdout)?;
    let folder = tempfile::tempdir()?;
    let input = folder.path().join("input.ll");
    fs::write(&input, ir)?;
    let linked = link(&Job {
        llvm: &llvm_search::find(Path::new(sysroot.trim()))?.unwrap(),
        inputs: &[input],
        crate_folder: folder.path(),
        source_root: folder.path(),
        options: options.parse()?,
    })?;
    Ok(split(&linked)["lesson"].to_owned())
}

#[test]
fn each_option_changes_the_ptx() {
    let usual = compile(ARITHMETIC, DEFAULTS).unwrap();
    for (option, before, after) in [
        ("-arch=compute_80", ".target sm_75", ".target sm_80"),
        ("-fma=0", "fma.rn.f32", "mul.rn.f32"),
        ("-ftz=1", "fma.rn.f32", "fma.rn.ftz.f32"),
        ("-prec-div=0", "div.rn.f32", "div.full.f32"),
        ("-prec-sqrt=0", "sqrt.rn.f32", "sqrt.approx.f32"),
        ("-prec-div=0 -ftz=1", "div.rn.f32", "div.full.ftz.f32"),
        ("-prec-sqrt=0 -ftz=1", "sqrt.rn.f32", "sqrt.approx.ftz.f32"),
    ] {
        let changed = compile(ARITHMETIC, &format!("{DEFAULTS} {option}")).unwrap();
        assert!(
            usual.contains(before) && !usual.contains(after),
            "{option}: {usual}"
        );
        assert!(
            changed.contains(after) && !changed.contains(before),
            "{option}: {changed}"
        );
    }
}

#[test]
fn libm_is_left_alone_unless_it_is_overridden() {
    assert!(
        !compile(ARITHMETIC, "-arch=compute_75")
            .unwrap()
            .contains("sqrt")
    );
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    for (options, reason) in [
        ("-arch=compute_61", "Compute70 or newer"),
        ("-arch=compute_75 -opt=0", "unoptimised"),
        ("-arch=compute_75 -g", "unknown builder option `-g`"),
    ] {
        let error = compile(ARITHMETIC, options).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn the_sine_intrinsic_goes_to_the_runtime() {
    let ir = r#"
        define ptx_kernel void @sine(float %x, ptr %out) section "kernel:demo::lesson" {
          %sine = call float @llvm.sin.f32(float %x)
          store float %sine, ptr %out
          ret void
        }
        define float @__nv_sinf(float %x) {
          %marker = fneg float %x
          ret float %marker
        }
    "#;
    assert!(compile(ir, DEFAULTS).unwrap().contains("neg.f32"));
}

#[test]
fn input_without_kernels_or_without_sense_is_an_error() {
    assert!(
        compile("", DEFAULTS)
            .unwrap_err()
            .to_string()
            .contains("#[kernel]")
    );
    assert!(
        compile("nonsense", DEFAULTS)
            .unwrap_err()
            .to_string()
            .contains("cannot read")
    );
}
