//! A real GPU's fault as a finding. The driver tells what kind it was, but not where.

use cust::error::CudaError;
use warpwise_emulator::{Finding, FindingKind};

pub fn on_a_gpu(code: CudaError) -> Finding {
    let kind = match code {
        CudaError::IllegalAddress | CudaError::InvalidAddressSpace => FindingKind::OutOfBounds,
        CudaError::MisalignedAddress => FindingKind::Misaligned,
        CudaError::LaunchTimeout => FindingKind::Hang,
        _ => FindingKind::Trap,
    };
    Finding {
        kind,
        message: format!(
            "the GPU stopped the kernel: {}",
            warpwise::Error::from(code)
        ),
        labels: Vec::new(),
        host: Vec::new(),
        stray: None,
        element: None,
        cure: "launch it again with --check and no --device, to see the line and the thread".into(),
        repeats: 0,
    }
}
