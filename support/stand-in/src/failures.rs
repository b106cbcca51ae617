//! What to make of a call that fails.

use warpwise_driver::internal::{Blame, Site};
use warpwise_emulator::{Finding, FindingKind, SourceLine};
use warpwise_runtime::{Error, NOT_READY, error_name};

use crate::report::Report;
use crate::statement::Sources;

pub fn judge(call: &Site, error: Error, sources: &mut Sources, report: &mut Report) {
    let name: String = error_name(call.function, &error).to_string_lossy().into();
    let what: &str = match call.function.contains("LaunchKernel") {
        true => "the launch",
        false => call.function,
    };
    let at_call = |mut finding: Finding| {
        (finding.host).insert(0, call.label(format!("gets {name} from {what}")));
        finding
    };
    let reason: String = error.failure.reason;
    let drops_result = |source: &SourceLine| sources.at(source).drops_result(call.function);
    match error.failure.blame {
        Blame::Mistake(finding) => report.add(at_call(*finding)),
        Blame::Kernel | Blame::Emulator => {}
        Blame::Unknown if error.code == NOT_READY => {}
        Blame::Unknown if call.source.as_ref().is_some_and(drops_result) => {
            let message: String = format!("{what} fails, and nobody looks: {reason}");
            let cure: &str =
                "check what every call returns, and ask for the last error after a launch";
            let finding: Finding = Finding::new(FindingKind::FailedCall, message, cure);
            report.add_unseen(error.code, at_call(finding));
        }
        Blame::Unknown => {
            let message: String = format!("{what} fails: {reason}");
            let cure: &str = "that is no mistake if the program deals with it";
            report.add(at_call(Finding::new(FindingKind::KeptError, message, cure)));
        }
    }
}

/// For a call that needs what the emulator lacks.
pub fn refusal(call: &Site, error: Error) -> Finding {
    let advice: &str = match call.function {
        // NVIDIA's own libraries find the driver's functions so.
        "cuGetExportTable" | "cuGetProcAddress" | "cuGetProcAddress_v2" => {
            "this program holds NVIDIA's runtime, or a library such as cuBLAS: give `exec` its .cu files instead"
        }
        _ => "run the program on a GPU, or do without that",
    };
    let mut refusal: Finding = Finding::new(FindingKind::FailedCall, error.failure.reason, advice);
    refusal.host.push(call.label("is stopped"));
    refusal
}
