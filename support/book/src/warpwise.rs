//! Running the real program, always on the emulator and never into the repository's `out/`.

use std::path::{MAIN_SEPARATOR, Path};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

pub struct Warpwise<'a> {
    program: &'a Path,
    root: &'a Path,
}

pub struct Outcome {
    pub printed: String,
    /// Where its pictures went.
    pub out: TempDir,
}

pub struct Lesson {
    pub name: String,
    pub summary: String,
    /// Each variant's name and idea.
    pub variants: Vec<(String, String)>,
}

impl<'a> Warpwise<'a> {
    pub fn new(program: &'a Path, root: &'a Path) -> Self {
        Self { program, root }
    }

    /// `words` is the command line as a reader would type it.
    pub fn run(&self, words: &[String], status: i32) -> Result<Outcome> {
        let arguments = match words {
            [program, arguments @ ..] if program == "warpwise" => arguments,
            _ => bail!("expected a command that starts with `warpwise`"),
        };
        let has = |word: &str| arguments.iter().any(|argument| argument == word);
        let out = tempfile::tempdir()?;
        let mut command = Command::new(self.program);
        command
            .current_dir(self.root)
            .env("NO_COLOR", "1")
            .args(arguments);
        if (has("run") || has("launch")) && !has("--device") {
            command.args(["--device", "emulator"]);
        }
        if has("run") || has("profile") || has("--profile") || has("trace") || has("--trace") {
            command.arg("--out").arg(out.path());
        }
        let output = command
            .output()
            .with_context(|| format!("cannot run {}", self.program.display()))?;

        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
            .replace(&format!("{}{MAIN_SEPARATOR}", out.path().display()), "out/");
        ensure!(
            output.status.code() == Some(status),
            "`{}` should exit with {status}, but ended with {}:\n{printed}",
            words.join(" "),
            output.status
        );
        Ok(Outcome { printed, out })
    }

    /// In teaching order.
    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        let listing = self.run(&["warpwise".into(), "list".into()], 0)?.printed;
        let lessons = listing.trim().split("\n\n").map(Lesson::from_listing);
        lessons
            .collect::<Option<_>>()
            .context("cannot read what `warpwise list` prints")
    }
}

impl Lesson {
    fn from_listing(paragraph: &str) -> Option<Self> {
        let mut lines = paragraph.lines().map(str::trim);
        let (name, summary) = lines.next()?.split_once(": ")?;
        let variants = lines
            .take_while(|line| !line.starts_with("options:"))
            .map(|line| {
                let (name, idea) = line.split_once(' ')?;
                Some((name.to_owned(), idea.trim().to_owned()))
            });
        Some(Self {
            name: name.to_owned(),
            summary: summary.to_owned(),
            variants: variants.collect::<Option<_>>()?,
        })
    }

    pub fn page(&self) -> String {
        format!("docs/lessons/{}.md", self.name)
    }
}
