//! The command line, and what does not build.

use crate::Desk;

#[test]
fn a_built_program_keeps_its_arguments_output_and_status() {
    let desk = Desk::new().with("script", "echo \"$@\"; exit 7");
    let ran = desk.exec("sh", "-- script -O2 --check");
    assert_eq!((ran.status, &*ran.stdout), (7, "-O2 --check\n"));
    assert_eq!(ran.report["device"], "emulator");
}

#[test]
fn bad_usage_is_refused_before_anything_is_built() {
    let desk = Desk::new().with("a.cu", "");
    for (file, arguments, cause) in [
        ("absent.cu", "", "there is no file absent.cu"),
        ("./absent", "", "cannot run ./absent"),
        ("a.cu", "100", "a program's own arguments follow --"),
        ("sh", "-c", "a program's own arguments follow --"),
        ("a.cu", "-o a", "takes no -o"),
        ("a.cu", "-lcublas", "does not support cuBLAS"),
        ("a.cu", "-rdc=true", "-rdc"),
    ] {
        desk.exec(file, arguments).assert_refused(cause);
    }
    let desk = Desk::new().with("report.json", "#!/bin/sh");
    let output = desk.command("report.json", "").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("would overwrite"));
}

#[test]
#[ignore = "compiles with nvcc"]
fn several_files_and_flags_go_to_nvcc() {
    let main = r#"#include <stdio.h>
        void greet();
        int main(int, char **argv) { greet(); printf("%d %s\n", A + B, argv[1]); return 3; }"#;
    let other = r#"#include <stdio.h>
        __global__ void say() { printf("%d\n", __CUDA_ARCH_LIST__); }
        void greet() { say<<<1, 1>>>(); cudaDeviceSynchronize(); }"#;
    let desk = Desk::new()
        .with("my main.cpp", main)
        .with("other.cu", other);
    let ran = desk.exec(
        "my main.cpp",
        "-DA=1 other.cu -D B=2 -arch sm_80 -lcudart --check -- -x",
    );
    assert_eq!((ran.status, &*ran.stdout), (3, "800\n3 -x\n"), "{ran:#?}");
}

#[test]
#[ignore = "compiles with nvcc"]
fn what_is_lacking_is_refused_by_name() {
    let exec = |name: &str, text: &str| Desk::new().with(name, text).exec(name, "");
    exec("a.cu", "int main() { return x; }").assert_refused("does not build");
    let graph = "#include <cuda_runtime.h>\nint main() { cudaGraph_t graph; cudaGraphCreate(&graph, 0); cudaIpcCloseMemHandle(0); }";
    exec("a.cpp", graph).assert_refused("support cudaIpcCloseMemHandle, graphs (cudaGraphCreate)");
    let blas = "extern \"C\" int cublasCreate_v2(void *);\nint main() { cublasCreate_v2(0); }";
    exec("a.cpp", blas).assert_refused("cuBLAS (cublasCreate_v2)");

    // The driver's functions all link, so such a program is stopped at the call.
    let late = "#include <stdio.h>\nextern \"C\" int cuGraphCreate(void *, int);\nint main() {\nputs(\"so far\");\ncuGraphCreate(0, 0);\nputs(\"too far\"); }";
    let ran = exec("a.cpp", late);
    ran.assert_refused("does not support cuGraphCreate");
    assert_eq!(
        (&*ran.stdout, &ran.report["refusal"]["host"][0]["line"]),
        ("so far\n", &5.into())
    );
}

#[test]
#[ignore = "compiles with nvcc"]
fn a_checked_program_is_traced_at_its_first_launch_with_a_mistake() {
    let source = r#"__global__ void put(float *out, int stride) { out[stride * threadIdx.x] = threadIdx.x + 0.5f; }
        int main() {
            float *numbers;
            cudaMalloc(&numbers, 8);
            for (int round = 1; round <= 3; round++) put<<<1, 2>>>(numbers, round % 2);
            return cudaFree(numbers);
        }"#;
    let desk = Desk::new().with("put.cu", source);
    let ran = desk.exec("put.cu", "--check --trace");
    assert_eq!((ran.status, &*ran.stdout), (1, ""), "{}", ran.stderr);
    assert_eq!(ran.report["files"][0], "out/exec-trace.html");

    let record = std::fs::read(desk.path("out/exec-trace.json")).unwrap();
    let record: serde_json::Value = serde_json::from_slice(&record).unwrap();
    assert_eq!(
        (&record["kernel"], &record["launch"]),
        (&"put".into(), &2.into())
    );
    assert_eq!(record["files"][0]["name"], "put.cu");
    assert_eq!(
        record["buffers"][0]["initial"],
        serde_json::json!([0.5, 1.5])
    );
    assert_eq!(record["findings"][0]["kind"], "race");
}
