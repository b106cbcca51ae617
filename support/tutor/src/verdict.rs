//! What the tutor says of one answer.

use serde_json::{Map, Value};
use warpwise_emulator::FindingKind;

#[derive(Clone)]
pub struct Verdict {
    pub status: Status,
    /// For the learner to read. It may be many lines.
    pub message: String,
    /// The index of the case that went wrong, or else of the first that missed a goal.
    pub case: Option<usize>,
    /// Every counter of the exercise's measured case, if all cases were right.
    pub counters: Option<Map<String, Value>>,
    /// Whether the answer is known to include no other file.
    pub rests_on_one_file: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done,
    /// The file is missing or as it was shipped. Only a list says this; otherwise it is judged.
    NotStarted,
    /// The compiler read a file that is not the learner's own.
    OutsideFile,
    CompileError,
    /// There is no kernel that the judge can launch.
    WrongSignature,
    Finding(FindingKind),
    WrongResult,
    MissedGoal,
    /// The tools failed on this answer, and say nothing about it.
    NotJudged,
}

impl Status {
    /// Those that an exercise can ask of a starter or a dodge.
    pub fn failures() -> impl Iterator<Item = Self> {
        use FindingKind::*;
        let findings: [FindingKind; 20] = [
            Race,
            OutOfBounds,
            Misaligned,
            UninitializedRead,
            BarrierDivergence,
            Trap,
            Hang,
            OverBudget,
            InvalidLaunch,
            WrongPointer,
            UseAfterFree,
            FailedCall,
            KeptError,
            Leak,
            ShortCopy,
            LostOutput,
            Crash,
            MissingFence,
            NeverWritten,
            OtherType,
        ];
        let own: [Self; 5] = [
            Self::WrongResult,
            Self::MissedGoal,
            Self::CompileError,
            Self::WrongSignature,
            Self::OutsideFile,
        ];
        own.into_iter().chain(findings.map(Self::Finding))
    }

    /// Programs rely on these.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::NotStarted => "not-started",
            Self::OutsideFile => "outside-file",
            Self::CompileError => "compile-error",
            Self::WrongSignature => "wrong-signature",
            Self::Finding(kind) => kind.name(),
            Self::WrongResult => "wrong-result",
            Self::MissedGoal => "missed-goal",
            Self::NotJudged => "not-judged",
        }
    }

    pub fn because(self, message: impl Into<String>) -> Verdict {
        Verdict {
            status: self,
            message: message.into(),
            case: None,
            counters: None,
            rests_on_one_file: false,
        }
    }
}

impl Verdict {
    pub fn is_done(&self) -> bool {
        self.status == Status::Done
    }
}
