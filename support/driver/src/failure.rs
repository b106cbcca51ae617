//! Error codes, and the reasons that a code alone loses.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::sync::LazyLock;

use cust_raw::CUresult;
use warpwise_emulator::Finding;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Failure {
    pub code: CUresult,
    pub reason: String,
    pub blame: Blame,
}

/// What a failure says about the program.
#[derive(Clone, Debug)]
pub enum Blame {
    /// It is a mistake only if the program takes no notice.
    Unknown,
    /// No right program makes this call.
    Mistake(Box<Finding>),
    /// An earlier kernel has faulted, which is a finding already.
    Kernel,
    /// A GPU would have done it.
    Emulator,
}

impl Failure {
    pub fn new(code: CUresult, reason: impl ToString) -> Self {
        Self {
            code,
            reason: reason.to_string(),
            blame: Blame::Unknown,
        }
    }

    pub fn blaming(self, blame: Blame) -> Self {
        Self { blame, ..self }
    }

    pub fn mistake(finding: Finding) -> Self {
        Self::invalid_value(&finding.message).blaming(Blame::Mistake(finding.into()))
    }

    pub fn invalid_value(reason: impl ToString) -> Self {
        Self::new(CUresult::CUDA_ERROR_INVALID_VALUE, reason)
    }

    pub fn invalid_handle(what: &str) -> Self {
        let reason = format!("this {what} does not belong to the current context");
        Self::new(CUresult::CUDA_ERROR_INVALID_HANDLE, reason)
    }

    pub fn not_emulated(what: &str) -> Self {
        let reason = format!("the emulator does not support {what}");
        Self::new(CUresult::CUDA_ERROR_NOT_SUPPORTED, reason).blaming(Blame::Emulator)
    }
}

/// The code as `cust` knows it. Its enum ends at CUDA 11.4, and a newer number is not a value of it.
pub fn known_code(number: u32) -> Option<CUresult> {
    let known = matches!(number,
        0..=8 | 34 | 100..=102 | 200..=202 | 205..=224 | 300..=304 | 400 | 401 | 500 | 600
        | 700..=705 | 708..=720 | 800..=809 | 900..=911 | 999);
    // SAFETY: these are the values of the enum in cust_raw 0.11.3, which is 32 bits wide.
    known.then(|| unsafe { std::mem::transmute::<u32, CUresult>(number) })
}

/// A code's name, `CUDA_ERROR_INVALID_VALUE`, and the same in words, `invalid value`.
pub fn name_and_text(code: CUresult) -> (&'static CStr, &'static CStr) {
    static TEXTS: LazyLock<HashMap<CUresult, [CString; 2]>> = LazyLock::new(|| {
        let texts = |code| {
            let name = format!("{code:?}");
            let words = name.replace("CUDA_", "").replace("ERROR_", "");
            let words = words.replace('_', " ").to_lowercase();
            (
                code,
                [name, words].map(|text| CString::new(text).unwrap_or_default()),
            )
        };
        (0..1000).filter_map(known_code).map(texts).collect()
    });
    let [name, text] = &TEXTS[&code];
    (name, text)
}
