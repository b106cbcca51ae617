//! `exercise`: the learner's command.

mod list;
mod words;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::Value;
use warpwise_harness::folder::Folder;
use warpwise_words::terminal::can_be_cleared;

use super::{ChosenSet, print};
use crate::answer::text_of;
use crate::desk::Desk;
use crate::set::{Case, Exercise, Language, Set};
use crate::verdict::Verdict;
use crate::{judge, root, shown, watch};
use list::Judged;

const ALL_DONE: &str =
    "All the exercises are done. Start a kernel of your own with `cargo xtask new NAME`.";

/// Judge your work on an exercise: build it, run it on the emulator, and say what is wrong.
#[derive(Args)]
pub struct Options {
    /// The exercise [default: the first that is not done]
    name: Option<String>,
    /// [default: rust]
    #[arg(long)]
    language: Option<Language>,
    /// Give a hint instead; --hint=2 gives a stronger one
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    #[arg(conflicts_with_all = ["watch", "list", "json"])]
    hint: Option<usize>,
    /// Judge again at each save. With no NAME, move on when an exercise is done
    #[arg(long, conflicts_with_all = ["list", "json"])]
    watch: bool,
    /// List all exercises, and which are done
    #[arg(long, conflicts_with = "name")]
    list: bool,
    /// Also write a page in which to step through the case that fails, or else the first
    #[arg(long, conflicts_with_all = ["list", "hint"])]
    trace: bool,
    /// Where that page goes [default: out]
    #[arg(long, value_name = "DIR", requires = "trace")]
    out: Option<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Where the work is [default: exercises]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    set: ChosenSet,
}

struct Tutor<'a> {
    options: &'a Options,
    desk: Desk<'a>,
    named: Option<&'a Exercise>,
}

pub fn run(options: &Options) -> Result<bool> {
    let set: &Set = &options.set.read()?;
    let named: Option<&Exercise> = (options.name.as_deref())
        .map(|name: &str| set.find(name))
        .transpose()?;
    let language: Language = options.language(set, named)?;
    // The files of another set could have the names of the course's.
    let folder: PathBuf =
        options
            .folder
            .clone()
            .unwrap_or_else(|| match set.folder == Set::folder_of_course() {
                true => root().join("exercises"),
                false => {
                    (root().join("my-exercises")).join(set.folder.file_name().unwrap_or_default())
                }
            });
    if options.list {
        // Only a folder that was asked for by name can be a slip.
        let desk: Desk = match options.folder.is_some() || folder.exists() {
            true => Desk::open(set, language, &folder)?,
            false => Desk::bare(set, language, folder),
        };
        return list::run(&desk, options.json).map(|()| true);
    }
    let desk: Desk = Desk::stock(set, language, &folder)?;
    let tutor: Tutor = Tutor {
        options,
        desk,
        named,
    };
    match options.hint {
        Some(level) => tutor.hint(level).map(|()| true),
        None if options.watch => tutor.keep_judging().map(|()| true),
        None => tutor.judge_once(),
    }
}

impl Options {
    fn language(&self, set: &Set, named: Option<&Exercise>) -> Result<Language> {
        let is_there = |language: &Language| match named {
            Some(exercise) => exercise.has(*language),
            None => set.in_language(*language).next().is_some(),
        };
        let of_file: Option<Language> =
            (self.name.as_ref()).and_then(|name: &String| Language::of_file(Path::new(name)));
        let language: Language = (self.language.or(of_file))
            .or(Language::BOTH.into_iter().find(is_there))
            .unwrap_or(Language::Rust);
        let what: &str = named.map_or("the set", |one: &Exercise| &one.name);
        ensure!(
            is_there(&language),
            "{what} has no version in {}",
            language.title()
        );
        Ok(language)
    }
}

impl<'a> Tutor<'a> {
    fn judge_once(&self) -> Result<bool> {
        let mut judged: Option<Judged> = match self.named {
            Some(exercise) => Some((exercise, self.desk.judge(exercise)?)),
            None => self.judge_next(!self.options.json)?,
        };
        let files: Vec<PathBuf> = match &mut judged {
            Some((exercise, verdict)) => self.write_trace(exercise, verdict)?,
            None => Vec::new(),
        };
        match &judged {
            _ if self.options.json => {
                let mut document: Value = list::document(&self.desk, judged.as_slice());
                document["files"] = files
                    .iter()
                    .map(|file: &PathBuf| file.to_string_lossy())
                    .collect();
                print(&document.to_string())?
            }
            Some((exercise, verdict)) => print(&self.in_words(exercise, verdict))?,
            None => print(ALL_DONE)?,
        }
        Ok(judged.is_none_or(|(_, verdict): Judged| verdict.is_done()))
    }

    /// The first exercise that is not done. It may tell of those that newly pass on the way.
    fn judge_next(&self, tells_of_passes: bool) -> Result<Option<Judged<'a>>> {
        for exercise in self.desk.exercises() {
            if self.desk.is_known_to_pass(exercise) {
                continue;
            }
            let verdict: Verdict = self.desk.judge(exercise)?;
            if !verdict.is_done() {
                return Ok(Some((exercise, verdict)));
            }
            if tells_of_passes {
                print(&(self.in_words(exercise, &verdict) + "\n"))?;
            }
        }
        Ok(None)
    }

    fn keep_judging(&self) -> Result<()> {
        let Self { desk, named, .. }: &Self = self;
        let mut passed: String = String::new();
        for exercise in named.map_or_else(|| desk.exercises().collect(), |one: &Exercise| vec![one])
        {
            if named.is_none() && desk.is_known_to_pass(exercise) {
                continue;
            }
            let file: &Path = &desk.file(exercise);
            loop {
                let text: Option<String> = text_of(file).ok();
                let mut verdict: Verdict = desk.judge(exercise)?;
                self.write_trace(exercise, &mut verdict)?;
                if can_be_cleared(&io::stdout()) {
                    // Clears the screen, so that only the newest verdict shows.
                    write!(io::stdout(), "\x1b[2J\x1b[H{passed}")?;
                }
                let words: String = self.in_words(exercise, &verdict) + "\n";
                print(&words)?;
                if verdict.is_done() && named.is_none() {
                    passed = words + "\n";
                    break;
                }
                passed.clear();
                print(&format!("Watching {}. Ctrl-C stops.\n", shown(file)))?;
                watch::until_saved(file, text.as_deref());
            }
        }
        print(ALL_DONE)
    }

    fn hint(&self, level: usize) -> Result<()> {
        let exercise: Option<&Exercise> = match self.named {
            Some(exercise) => Some(exercise),
            None => (self.judge_next(false)?).map(|(exercise, _): Judged| exercise),
        };
        let Some(exercise) = exercise else {
            return print(ALL_DONE);
        };
        let (name, hints): (&str, &[String]) =
            (&exercise.name, &exercise.version(self.desk.language).hints);
        let Some(hint) = level
            .checked_sub(1)
            .and_then(|index: usize| hints.get(index))
        else {
            match hints.len() {
                0 => bail!("{name} has no hints"),
                last => bail!("the hints for {name} go from --hint to --hint={last}"),
            }
        };
        let further: String = match self.solution(exercise) {
            _ if level < hints.len() => format!("For a stronger hint, use --hint={}.", level + 1),
            Some(solution) => format!("A solution is in {solution}."),
            None => "That is the last hint.".to_owned(),
        };
        print(&format!("A hint for {name}:\n\n{hint}\n\n{further}"))
    }

    /// Of the case that failed, or else of the first. The page comes first, and then its record.
    fn write_trace(&self, exercise: &'a Exercise, verdict: &mut Verdict) -> Result<Vec<PathBuf>> {
        if !self.options.trace {
            return Ok(Vec::new());
        }
        let case: &Case = &exercise.cases[verdict.case.unwrap_or(0)];
        let Some(page) = judge::trace(&self.desk.answer(exercise), case)? else {
            verdict.message += "\n\nnote: there is no trace, since no kernel was launched";
            return Ok(Vec::new());
        };
        let folder: Folder = Folder::new(self.options.out.as_deref(), None)?;
        let save = |ending: &str, text: &str| {
            folder.save_text(&format!("{}-trace.{ending}", exercise.name), text)
        };
        let files: Vec<PathBuf> = vec![save("html", &page.html)?, save("json", &page.json)?];
        verdict.message += &format!(
            "\n\nTo step through the case with {}, open {} in a browser.",
            case.title,
            shown(&files[0])
        );
        (verdict.message).extend(
            page.left_out
                .iter()
                .map(|sentence: &String| format!("\n  {sentence}")),
        );
        Ok(files)
    }
}
