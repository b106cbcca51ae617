//! Mistakes in a kernel, in the parts that a compiler-style report needs.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use crate::memory::Element;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    /// What happened, without the place or the thread.
    pub message: String,
    /// Who did what where: the offending instruction, then any other that is involved.
    /// Empty where no thread is to blame, as for a launch that was refused.
    pub labels: Vec<Label>,
    /// The host's part, where a whole program is watched.
    pub host: Vec<HostLabel>,
    /// The address of an access that lies in no buffer.
    pub stray: Option<u64>,
    /// The memory involved, if it belongs to a buffer or lies near one.
    pub element: Option<Element>,
    /// What usually mends it.
    pub cure: String,
    /// How many more times the same lines made the same mistake.
    pub repeats: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FindingKind {
    Race,
    OutOfBounds,
    Misaligned,
    UninitializedRead,
    BarrierDivergence,
    Trap,
    /// The kernel can never finish, or has used up a budget of instructions.
    Hang,
    /// The kernel has used up a budget of memory.
    OverBudget,
    /// The shape or the parameters do not fit the kernel, so nothing ran.
    InvalidLaunch,
    /// A pointer is to another kind of memory than its user needs.
    WrongPointer,
    UseAfterFree,
    /// A call of the host's fails, and the program does not look.
    FailedCall,
    /// A note: a call of the host's fails, and the program keeps the result.
    KeptError,
    /// A note: memory is never freed.
    Leak,
    /// A note: a copy to the host may have been sized in elements.
    ShortCopy,
    /// A note: the program ends before a kernel's text is printed.
    LostOutput,
    /// A note: the program asks how long the emulator took.
    EmulatedTime,
    /// A note: the program does not come to its end, which its own status says.
    Crash,
    /// A note: a thread trusts a signal without a fence of its own.
    MissingFence,
    /// A note: the launch left part of a buffer as it was allocated.
    NeverWritten,
    /// A note: every access takes a buffer for another type of number than it holds.
    OtherType,
    /// A note: there were more findings than are listed.
    ListCut,
}

/// A call or an access of the host's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostLabel {
    /// Empty for an access.
    pub function: &'static str,
    /// `None` where the program carries no line information.
    pub source: Option<SourceLine>,
    /// Continues a sentence that starts with "the host".
    pub action: String,
}

/// One thread's part in a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub location: Location,
    pub thread: Thread,
    /// Continues a sentence that starts with the thread: "writes `sums[3]`".
    pub action: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    /// `blockIdx`
    pub block: [u32; 3],
    /// `threadIdx`
    pub index: [u32; 3],
    /// How many coordinates the grid has, and how many the block.
    pub dimensions: [usize; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub ptx_line: u32,
    /// `None` where the PTX carries no line information.
    pub source: Option<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLine {
    pub file: Arc<str>,
    pub line: u32,
    /// From 1; 0 if unknown.
    pub column: u32,
}

impl Finding {
    pub fn new(kind: FindingKind, message: impl Into<String>, cure: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            labels: Vec::new(),
            host: Vec::new(),
            stray: None,
            element: None,
            cure: cure.into(),
            repeats: 0,
        }
    }

    pub(crate) fn with(mut self, label: Label) -> Self {
        self.labels.push(label);
        self
    }
}

/// A file and a line in it, or else a line of the PTX.
pub type Line = (Option<Arc<str>>, u32);

impl Location {
    pub(crate) fn line(&self) -> Line {
        match &self.source {
            Some(source) => (Some(source.file.clone()), source.line),
            None => (None, self.ptx_line),
        }
    }

    pub(crate) fn is_on_line_of(&self, other: &Self) -> bool {
        self.line() == other.line()
    }

    pub(crate) fn is_rust(&self) -> bool {
        (self.source.as_ref()).is_some_and(|source: &SourceLine| source.file.ends_with(".rs"))
    }
}

impl FindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Race => "race",
            Self::OutOfBounds => "out-of-bounds",
            Self::Misaligned => "misaligned",
            Self::UninitializedRead => "uninitialized-read",
            Self::BarrierDivergence => "barrier-divergence",
            Self::Trap => "trap",
            Self::Hang => "hang",
            Self::OverBudget => "over-budget",
            Self::InvalidLaunch => "invalid-launch",
            Self::WrongPointer => "wrong-pointer",
            Self::UseAfterFree => "use-after-free",
            Self::FailedCall => "failed-call",
            Self::KeptError => "kept-error",
            Self::Leak => "leak",
            Self::ShortCopy => "short-copy",
            Self::LostOutput => "lost-output",
            Self::EmulatedTime => "emulated-time",
            Self::Crash => "crash",
            Self::MissingFence => "missing-fence",
            Self::NeverWritten => "never-written",
            Self::OtherType => "other-type",
            Self::ListCut => "list-cut",
        }
    }

    /// Whether it is only worth a remark, which fails nothing.
    pub fn is_note(self) -> bool {
        matches!(
            self,
            Self::KeptError
                | Self::Leak
                | Self::ShortCopy
                | Self::LostOutput
                | Self::EmulatedTime
                | Self::Crash
                | Self::MissingFence
                | Self::NeverWritten
                | Self::OtherType
                | Self::ListCut
        )
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.message)?;
        for (position, label) in self.labels.iter().enumerate() {
            let joint = if position == 0 { ":" } else { ";" };
            write!(
                f,
                "{joint} {} {} at {}",
                label.thread, label.action, label.location
            )?;
        }
        for (position, label) in (self.labels.len()..).zip(&self.host) {
            write!(f, "{} {label}", if position == 0 { ":" } else { ";" })?;
        }
        Ok(())
    }
}

impl Display for HostLabel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the host {}", self.action)?;
        match &self.source {
            Some(source) => write!(f, " at {source}"),
            None if self.function.is_empty() => Ok(()),
            None => write!(f, " in {}", self.function),
        }
    }
}

impl Display for Thread {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let coordinates = |[x, y, z]: [u32; 3], dimensions: usize| match dimensions {
            1 => format!("{x}"),
            2 => format!("({x}, {y})"),
            _ => format!("({x}, {y}, {z})"),
        };
        write!(
            f,
            "thread {} of block {}",
            coordinates(self.index, self.dimensions[1]),
            coordinates(self.block, self.dimensions[0])
        )
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some(source) => write!(f, "{source}"),
            None => write!(f, "PTX line {}", self.ptx_line),
        }
    }
}

impl Display for SourceLine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
