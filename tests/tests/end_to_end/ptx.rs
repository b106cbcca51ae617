//! Each lesson really uses the mechanism that it teaches, in both languages.

use std::collections::BTreeMap;
use std::fs;

use crate::harness::repo;

fn module(language: &str, lesson: &str) -> String {
    fs::read_to_string(repo().join(format!("ptx/{language}/{lesson}.ptx"))).unwrap()
}

fn kernel<'a>(module: &'a str, name: &str) -> &'a str {
    let (_, from_here) = module.split_once(&format!(".entry {name}(")).expect(name);
    from_here.split("\n}").next().unwrap()
}

#[test]
fn kernels_use_what_they_teach() {
    let expectations = [
        ("dot", "dot_shared", "st.shared", "shfl"),
        ("dot", "dot_shuffle", "shfl.sync.down", "atom"),
        ("histogram", "histogram_racy", "st.global", "atom"),
        (
            "histogram",
            "histogram_global",
            "atom.global.add",
            ".shared",
        ),
        (
            "histogram",
            "histogram_shared",
            "atom.shared.add",
            "st.global",
        ),
        ("ray-tracer", "trace_constant", "ld.const", "ld.global"),
        ("ray-tracer", "trace_shared", "ld.shared", "ld.const"),
        ("convolution", "convolve_tiled", "ld.const", "ld.local"),
        ("heat", "heat_texture", "tex.1d", "ld.global"),
        ("heat", "heat_tuned", "ld.shared", ".local"),
        ("vector-add", "add_f32_tuned", ".v4.", ".local"),
        ("dot", "dot_tuned", ".v4.", ".local"),
        ("reduce", "reduce_tuned", ".v4.", ".local"),
        ("histogram", "histogram_tuned", "prmt", ".local"),
        ("ray-tracer", "trace_tuned", "vote.sync.ballot", ".local"),
        ("matmul", "matmul_registers", ".minnctapersm", ".local"),
        ("matmul", "matmul_tuned", "ld.shared.v4", ".local"),
        ("tensor-cores", "tensor_half", "cvt.f32.f16", "mma"),
        ("tensor-cores", "tensor_tiled", "mma.sync", ".local"),
        ("tensor-cores.sm80", "tensor_tuned", "cp.async.cg", ".local"),
        ("scan", "scan_doubling", "ld.shared", "shfl"),
        ("scan", "scan_shuffle", "shfl.sync.up", "atom"),
        ("scan", "scan_u32_tuned", ".v4.", ".local"),
        ("compact", "compact_warp", "vote.sync.ballot", ".shared"),
        ("compact", "compact_scan", "shfl.sync.up", "atom"),
        ("compact", "compact_tuned", "st.shared", ".local"),
        ("sort", "sort_radix", "match.any", ".local"),
        ("sort", "sort_tuned", "vote.sync.ballot", ".local"),
        ("softmax", "softmax_tuned", "st.global.v4", ".local"),
        ("softmax", "softmax_online", "ex2.approx", ".f64"),
        ("occupancy", "series_16", "fma.rn", ".local"),
        ("pi", "pi_multi_block", ".f64", ".f32"),
    ];
    for language in ["rust", "c"] {
        for (lesson, name, used, unused) in expectations {
            let module = module(language, lesson);
            let body = kernel(&module, name);
            assert!(
                body.contains(used) && !body.contains(unused),
                "{name} in {language}"
            );
        }
        assert!(module(language, "hello").contains("vprintf"));
    }
}

#[test]
fn twins_have_the_same_names_and_parameters() {
    let kernels = |language, lesson: &str| -> BTreeMap<_, _> {
        let signatures = warpwise_ptx::parse(&module(language, lesson))
            .unwrap()
            .signatures();
        signatures
            .into_iter()
            .map(|kernel| (kernel.name, kernel.params))
            .collect()
    };
    for file in fs::read_dir(repo().join("ptx/c")).unwrap() {
        let path = file.unwrap().path();
        let lesson = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(kernels("rust", lesson), kernels("c", lesson), "{lesson}");
    }
}
