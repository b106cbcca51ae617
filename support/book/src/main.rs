//! The book's generator and checker, which `cargo xtask book` runs. docs/architecture.md lists
//! what a page can include.

mod coverage;
mod files;
mod include;
mod links;
mod marker;
mod mdbook;
mod page;
mod warpwise;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use include::Sources;
use warpwise::Warpwise;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Write what is out of date.
    Refresh,
    /// Report what is out of date.
    Check,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (mode, [root, warpwise, mdbook, html]) = match &arguments[..] {
        [a, b, c, d] => (Mode::Refresh, [a, b, c, d]),
        [a, b, c, d, flag] if flag == "--check" => (Mode::Check, [a, b, c, d]),
        _ => {
            eprintln!("usage: warpwise-book REPOSITORY WARPWISE MDBOOK HTML_FOLDER [--check]");
            return ExitCode::from(2);
        }
    };
    let problems =
        make(mode, root, warpwise, mdbook, html).unwrap_or_else(|error| vec![format!("{error:#}")]);
    for problem in &problems {
        eprintln!("error: {problem}");
    }
    if !problems.is_empty() {
        return ExitCode::FAILURE;
    }
    eprintln!(
        "the book is up to date, in {}",
        html.join("index.html").display()
    );
    ExitCode::SUCCESS
}

/// Gives every problem, so that one run shows all that there is to mend.
fn make(
    mode: Mode,
    root: &Path,
    warpwise: &Path,
    mdbook: &Path,
    html: &Path,
) -> Result<Vec<String>> {
    let warpwise = Warpwise::new(warpwise, root);
    let lessons = warpwise.lessons()?;
    let sources = Sources {
        mode,
        root,
        warpwise: &warpwise,
        lessons: &lessons,
    };
    let mut pages = files::below(root, "docs", &["md"])?;
    pages.push("README.md".into());

    let mut problems = Vec::new();
    for page in &pages {
        problems.extend(page::update(&sources, page)?);
    }
    problems.extend(coverage::lessons(root, &lessons)?);
    problems.extend(coverage::summary(root)?);
    problems.extend(coverage::catches(root)?);
    problems.extend(coverage::phrases(root)?);
    problems.extend(coverage::pictures(root, &pages)?);

    let broken = links::in_markdown(root, &pages)?;
    match mdbook::build(mdbook, &root.join("docs"), html) {
        Err(error) => problems.push(format!("{error:#}")),
        Ok(()) => {
            problems.extend(include::trace::embed(&sources, &pages, html)?);
            // A link that is broken in a page is broken in its HTML too, and once is enough to say so.
            if broken.is_empty() {
                problems.extend(links::in_html(html)?);
            }
        }
    }
    problems.extend(broken);
    Ok(problems)
}
