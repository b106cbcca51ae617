//! `exercise`: the learner's command.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use warpwise_words::terminal::can_be_cleared;

use super::list::{self, Judged};
use super::{ChosenSet, print};
use crate::answer::text_of;
use crate::desk::Desk;
use crate::set::{Exercise, Language, Set};
use crate::verdict::Verdict;
use crate::{root, shown, watch};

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
        return list::run(&Desk::open(set, language, &folder)?, options.json).map(|()| true);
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
        let judged: Option<Judged> = match self.named {
            Some(exercise) => Some((exercise, self.desk.judge(exercise)?)),
            None => self.judge_next(!self.options.json)?,
        };
        match &judged {
            _ if self.options.json => {
                print(&list::document(&self.desk, judged.as_slice()).to_string())?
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
                let verdict: Verdict = desk.judge(exercise)?;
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

    fn solution(&self, exercise: &Exercise) -> Option<String> {
        let file: PathBuf = exercise.solution_file(self.desk.language);
        file.exists().then(|| shown(&file))
    }

    fn in_words(&self, exercise: &Exercise, verdict: &Verdict) -> String {
        let Exercise {
            number,
            name,
            topic,
            ..
        }: &Exercise = exercise;
        let count: usize = self.desk.set.exercises.len();
        let heading: String = match *number as usize <= count {
            true => format!("Exercise {number} of {count}, {name}: {topic}"),
            false => format!("Exercise {number}, {name}: {topic}"),
        };
        let ending: String = match self.solution(exercise) {
            _ if !verdict.is_done() => self.advice(exercise),
            Some(solution) => format!("Done! Compare yours with {solution}."),
            None => "Done!".to_owned(),
        };
        format!("{heading}\n\n{}\n\n{ending}", verdict.message)
    }

    fn advice(&self, exercise: &Exercise) -> String {
        let file: String = shown(&self.desk.file(exercise));
        let mut advice: String =
            format!("Not done yet. Edit {file}, whose first lines set the task.");
        if let Some(lesson) = &exercise.lesson {
            let page: String = format!("docs/lessons/{lesson}.md");
            let lesson: &str = if root().join(&page).exists() {
                &page
            } else {
                lesson
            };
            advice += &format!("\nIts lesson: {lesson}");
        }
        if !exercise.version(self.desk.language).hints.is_empty() {
            advice += &format!("\nFor a hint: {} --hint", self.command(exercise));
        }
        advice
    }

    /// The command that judges it, as it can be pasted.
    fn command(&self, exercise: &Exercise) -> String {
        let mut command: String = format!("cargo xtask exercise {}", exercise.name);
        if self.desk.language == Language::C {
            command += " --language c";
        }
        for (option, path) in [
            ("set", &self.options.set.set),
            ("folder", &self.options.folder),
        ] {
            if let Some(path) = path.as_deref().map(Path::to_string_lossy) {
                command += &format!(
                    " --{option} {}",
                    shlex::try_quote(&path).unwrap_or_default()
                );
            }
        }
        command
    }
}
