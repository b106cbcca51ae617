//! Naming what a program needs and the emulator lacks, from what its build says.

use warpwise_harness::error::bad_input;

/// How each library's functions, headers and files start, in lower case.
const LIBRARIES: [(&str, &str); 17] = [
    ("cublas", "cuBLAS"),
    ("cudnn", "cuDNN"),
    ("cufft", "cuFFT"),
    ("curand", "cuRAND's host functions"),
    ("cusolver", "cuSOLVER"),
    ("cusparse", "cuSPARSE"),
    ("nccl", "NCCL"),
    ("npp", "NPP"),
    ("nvjpeg", "nvJPEG"),
    ("nvrtc", "NVRTC"),
    ("cuda_gl", "OpenGL"),
    ("cudagl", "OpenGL"),
    ("cudagraphics", "OpenGL"),
    ("gl/", "OpenGL"),
    ("cudagraph", "graphs"),
    ("cudastreambegincapture", "graphs"),
    ("cudastreamendcapture", "graphs"),
];

pub fn refusal(what: &str) -> anyhow::Error {
    bad_input!("the emulator does not support {what}: this program needs a GPU")
}

pub fn library(name: &str) -> Option<&'static str> {
    let name: String = name.to_lowercase();
    let found: Option<&(&str, &str)> = LIBRARIES.iter().find(|(start, _): &&(&str, &str)| name.starts_with(start));
    found.map(|(_, library): &(&str, &str)| *library)
}

/// The header that the compiler did not find.
fn header(log: &str) -> Option<&str> {
    Some(log.split_once("fatal error: ")?.1.split_once(':')?.0)
}

pub fn in_log(log: &str) -> Option<String> {
    if let Some(header) = header(log) {
        // cuRAND's headers also hold its device functions, which run here.
        let library: &str = library(header).filter(|_| !header.starts_with("curand"))?;
        return Some(format!("{library} ({header})"));
    }
    // The linker says "undefined reference to `NAME'", or "undefined symbol: NAME".
    let undefined = log.lines().filter(|line: &&str| {
        line.contains("undefined reference") || line.contains("undefined symbol")
    });
    let names = undefined
        .filter_map(|line: &str| line.trim_end_matches('\'').rsplit(['`', ' ', '\'']).next());
    let is_runtimes = |name: &str| {
        let rest: Option<&str> = name.trim_start_matches('_').strip_prefix("cuda");
        rest.is_some_and(|rest: &str| {
            rest.starts_with(char::is_uppercase) && !rest.contains(['(', ')'])
        })
    };
    let mut lacking: Vec<String> = Vec::new();
    for name in names {
        match library(name) {
            Some(library) => lacking.push(format!("{library} ({name})")),
            None if is_runtimes(name) => lacking.push(name.to_owned()),
            None => {}
        }
    }
    lacking.sort();
    lacking.dedup();
    (!lacking.is_empty()).then(|| lacking.join(", "))
}
