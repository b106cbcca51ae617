//! From the compiler's lines back to the learner's.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warpwise_ptx::Position;

use crate::SourceLine;

/// Follows a function's `.loc` directives.
pub struct SourceTracker<'m> {
    paths: &'m BTreeMap<u32, String>,
    /// Each file met so far, and whether it is one of the toolkit's headers.
    files: FxHashMap<u32, (Arc<str>, bool)>,
    /// The learner's line behind each position, as last inlined.
    resolved: FxHashMap<Position, Option<SourceLine>>,
    pub current: Option<SourceLine>,
    /// Whether the innermost frame is one of the toolkit's headers.
    pub is_in_toolkit: bool,
    pub is_in_cub: bool,
}

impl<'m> SourceTracker<'m> {
    pub fn new(paths: &'m BTreeMap<u32, String>) -> Self {
        Self {
            paths,
            files: FxHashMap::default(),
            resolved: FxHashMap::default(),
            current: None,
            is_in_toolkit: false,
            is_in_cub: false,
        }
    }

    /// Takes the innermost of the inlined frames that is the learner's own.
    pub fn move_to(&mut self, at: Position, inlined_at: Option<Position>) {
        let line = self.own_line(at).or_else(|| {
            let caller = inlined_at?;
            self.own_line(caller)
                .or_else(|| self.resolved.get(&caller)?.clone())
        });
        // Line 0 marks code that the compiler made up, which is best blamed on its neighbour.
        if line.is_some() || at.line != 0 {
            self.current.clone_from(&line);
        }
        self.resolved.insert(at, line);
        self.is_in_toolkit = matches!(self.files.get(&at.file), Some((_, true)));
        self.is_in_cub = self.is_in_toolkit && self.files[&at.file].0.contains("/cub/");
    }

    fn own_line(&mut self, Position { file, line, column }: Position) -> Option<SourceLine> {
        let path = self.paths.get(&file)?;
        let known = self.files.entry(file);
        let (file, is_toolkit) =
            known.or_insert_with(|| (path.as_str().into(), is_toolkit_header(path)));
        (!*is_toolkit && line != 0).then(|| SourceLine {
            file: file.clone(),
            line,
            column,
        })
    }
}

fn is_toolkit_header(path: &str) -> bool {
    let path = path.replace('\\', "/");
    let Some((root, _)) = path.split_once("/include/") else {
        return path.starts_with("<cuda>/");
    };
    let last = root.rsplit('/').next().unwrap_or(root);
    let is_version = |text: &str| text.chars().all(|c| c.is_ascii_digit() || "-.".contains(c));
    root == "/usr"
        || last.strip_prefix("cuda").is_some_and(is_version)
        || ["/bin/..", "/targets/", "/nvidia/", "/CUDA/v"]
            .iter()
            .any(|mark| root.contains(mark))
}
