//! Why a kernel is refused, laid out as a compiler's error.

use std::fs;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use llvm_sys::LLVMOpcode::{LLVMAlloca, LLVMLoad};

use super::Demand;
use crate::Job;
use crate::llvm::{Instruction, Line};

pub enum Refusal<'m> {
    /// Threads may part at `branch`, because of `origin`, and not meet again before `place`.
    Parted {
        demand: Demand,
        place: Instruction<'m>,
        branch: Instruction<'m>,
        origin: Instruction<'m>,
    },
    /// All threads are at `place`, but what they pass may differ because of `origin`.
    Differs {
        demand: Demand,
        place: Instruction<'m>,
        origin: Instruction<'m>,
    },
    Indirect {
        hidden: Instruction<'m>,
        call: Instruction<'m>,
    },
    RawShared(Instruction<'m>),
}

struct Words<'m> {
    title: &'static str,
    /// The first is the one at fault.
    labels: Vec<(Instruction<'m>, &'static str)>,
    cure: &'static str,
}

impl<'m> Refusal<'m> {
    pub fn render(&self, kernel: &str, job: &Job) -> String {
        let Words {
            title,
            labels,
            cure,
        } = self.words();
        let own_line = |one: Instruction| {
            let line: Line = one.frames().find(|line: &Line| job.is_own(line))?;
            Some(Line { column: 0, ..line })
        };
        let mut lines: Vec<(Line, &str)> = Vec::new();
        for (place, (instruction, label)) in labels.into_iter().enumerate() {
            // The third only says where the second's value is from, which one line shows by itself.
            let line: Option<Line> = own_line(instruction)
                .filter(|line: &Line| place < 2 || lines.iter().all(|(other, _)| other != line));
            lines.extend(line.map(|line: Line| (line, label)));
        }
        let files: Vec<&[(Line, &str)]> = lines.chunk_by(|a, b| a.0.file == b.0.file).collect();
        let texts: Vec<String> = (files.iter())
            .map(|lines| fs::read_to_string(&lines[0].0.file).unwrap_or_default())
            .collect();
        let snippets =
            (files.iter().zip(&texts)).map(|(own, text)| snippet(own, text, &lines[0], job));
        let group: Group =
            Group::with_title(Level::ERROR.primary_title(title))
                .elements(snippets)
                .elements(lines.is_empty().then(|| {
                    Level::NOTE.message(format!("in `{kernel}`, a kernel of another crate"))
                }))
                .element(Level::HELP.message(cure));
        Renderer::plain().term_width(120).render(&[group])
    }

    fn words(&self) -> Words<'m> {
        match *self {
            Self::Parted {
                demand,
                place,
                branch,
                origin,
            } => {
                let [title, wanted, cure]: [&str; 3] = for_parted(demand);
                let parts: &str = "threads may go different ways here";
                Words {
                    title,
                    labels: vec![(place, wanted), (branch, parts), (origin, why(origin))],
                    cure,
                }
            }
            Self::Differs {
                demand,
                place,
                origin,
            } => {
                let [title, wanted]: [&str; 2] = match demand {
                    Demand::SameArray => [
                        "threads of a block may mean different arrays",
                        "all must pass the same array here",
                    ],
                    _ => [
                        "a length or a split point may differ between threads",
                        "all threads of the block must pass the same number here",
                    ],
                };
                Words {
                    title,
                    labels: vec![(place, wanted), (origin, why(origin))],
                    cure: "make it depend only on the kernel's parameters, `threads()` and the block's index",
                }
            }
            Self::Indirect { hidden, call } => Words {
                title: "a barrier or a shuffle is behind a function pointer or in a recursion",
                labels: vec![
                    (hidden, "the build cannot tell which threads get here"),
                    (call, "it is reached from here"),
                ],
                cure: "call the function directly or take an `impl Fn`, and make a loop of a recursion",
            },
            Self::RawShared(place) => Words {
                title: "a safe kernel uses shared memory that may be unwritten",
                labels: vec![(place, "this array is no parameter of the kernel")],
                cure: "take a `Shared<[T; N]>` and fill it, or make the kernel an `unsafe fn`",
            },
        }
    }
}

/// The title, what the place needs, and the cure.
fn for_parted(demand: Demand) -> [&'static str; 3] {
    match demand {
        Demand::Barrier => [
            "only part of a block may reach this barrier",
            "every thread of the block must get here",
            "move the barrier out of the `if` or the loop, and let no thread return before it",
        ],
        Demand::WholeWarp => [
            "only part of a warp may reach this shuffle or vote",
            "all 32 lanes must get here",
            "let every lane take part, with a value that changes nothing if it has none. \
             To leave out whole warps, test `warp.index()`",
        ],
        Demand::SameArray | Demand::SameNumber => [
            "only part of a block may take its share of this array",
            "every thread of the block must get here",
            "move this out of the `if` or the loop, and let the value depend on the thread instead",
        ],
    }
}

fn why(origin: Instruction) -> &'static str {
    match origin.opcode() {
        LLVMAlloca => "this is in a thread's own memory, where the build cannot follow it",
        LLVMLoad if !origin.is_atomic() => {
            "the build cannot tell that all threads read the same here"
        }
        _ => "this depends on the thread",
    }
}

/// `lines` are all in the file whose text is `text`.
fn snippet<'a>(
    lines: &[(Line, &'a str)],
    text: &'a str,
    culprit: &(Line, &str),
    job: &Job,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let mark = |labelled: &(Line, &'a str)| {
        let code: &str = text.lines().nth(labelled.0.number as usize - 1)?.trim();
        let start: usize = code.as_ptr().addr() - text.as_ptr().addr();
        let code: &str = code.split(" //").next()?.trim_end();
        let kind: AnnotationKind = match labelled == culprit {
            true => AnnotationKind::Primary,
            false => AnnotationKind::Context,
        };
        Some(kind.span(start..start + code.len()).label(labelled.1))
    };
    Snippet::source(text)
        .path(job.name_of(&lines[0].0.file))
        .annotations(lines.iter().filter_map(mark))
}
