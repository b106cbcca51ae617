//! Whether the book leaves anything out. Each function gives its problems.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;
use warpwise_source::code_of;

use crate::files;
use crate::include::catch;
use crate::links::markdown;
use crate::warpwise::Lesson;

const SUMMARY: &str = "docs/SUMMARY.md";
const CATCHES: &str = "docs/what-rust-catches.md";
const PHRASE_BOOK: &str = "docs/phrase-book.md";

/// What CUDA adds to C, and the functions of C that it has on the device too.
const CUDA_WORD: &str = r"(?x) <<< | \#pragma\ unroll | \b(
    cuda[A-Z]\w* | __[a-z]\w* | (thrust|cub)::\w+ | atomic[A-Z]\w* | tex\dD\w*
    | (make_)?(u?(char|short|int|long)|float|double)[1-4] | dim3
    | threadIdx | blockIdx | blockDim | gridDim | warpSize
    | printf | min | max | (r?sqrt|fmin|fmax|fabs|fma|exp|log|pow|sin|cos|floor|ceil)f
)\b";

/// Each lesson has a page, each page a lesson, and the contents have them in teaching order.
pub fn lessons(root: &Path, lessons: &[Lesson]) -> Result<Vec<String>> {
    let needed: Vec<_> = lessons.iter().map(Lesson::page).collect();
    let written = files::below(root, "docs/lessons", &["md"])?;
    let mut problems = Vec::new();
    for lesson in lessons
        .iter()
        .filter(|lesson| !written.contains(&lesson.page()))
    {
        problems.push(format!(
            "the lesson `{}` has no page: write {}",
            lesson.name,
            lesson.page()
        ));
    }
    for page in written.iter().filter(|page| !needed.contains(page)) {
        problems.push(format!("{page} is the page of no lesson"));
    }
    let listed = targets(root, SUMMARY)?;
    if !listed
        .iter()
        .filter_map(|page| needed.iter().position(|other| other == page))
        .is_sorted()
    {
        problems.push(format!(
            "{SUMMARY} must have the lessons in the order of `warpwise list`"
        ));
    }
    Ok(problems)
}

/// mdBook silently leaves out a page that the contents do not list.
pub fn summary(root: &Path) -> Result<Vec<String>> {
    let listed = targets(root, SUMMARY)?;
    let pages = files::below(root, "docs", &["md"])?.into_iter();
    let unlisted = pages.filter(|page| page != SUMMARY && !listed.contains(page));
    Ok(unlisted
        .map(|page| format!("{SUMMARY} does not list {page}"))
        .collect())
}

pub fn pictures(root: &Path, pages: &[String]) -> Result<Vec<String>> {
    let mut unused = BTreeSet::from_iter(files::below(root, "docs/images", &["png", "gif"])?);
    for page in pages {
        for target in targets(root, page)? {
            unused.remove(&target);
        }
    }
    Ok(unused
        .iter()
        .map(|picture| format!("no page shows {picture}: remove it"))
        .collect())
}

/// The page shows each classic mistake, and names the GPU that it ran on.
pub fn catches(root: &Path) -> Result<Vec<String>> {
    let page: String = files::read(root, CATCHES)?;
    let needed = catch::recorded(root)?
        .into_iter()
        .map(|(name, did)| match name.as_str() {
            "device" => did,
            _ => format!("<!-- include catch {name} -->"),
        });
    let missing = needed.filter(|text: &String| !page.contains(text));
    Ok(missing
        .map(|text: String| format!("{CATCHES} lacks `{text}`"))
        .collect())
}

/// Every CUDA word of the originals is in the first column of a table of the phrase book.
pub fn phrases(root: &Path) -> Result<Vec<String>> {
    let cuda_word = Regex::new(CUDA_WORD)?;
    let mut missing = BTreeMap::new();
    for file in files::below(root, "originals", &["cu", "cuh"])? {
        for word in cuda_word.find_iter(&code_of(&files::read(root, &file)?)) {
            missing
                .entry(word.as_str().to_owned())
                .or_insert(file.clone());
        }
    }
    let phrase_book = files::read(root, PHRASE_BOOK)?;
    for entry in phrase_book
        .lines()
        .filter_map(|row| row.strip_prefix('|')?.split('|').next())
    {
        for word in cuda_word.find_iter(entry) {
            missing.remove(word.as_str());
        }
    }
    let problem =
        |(word, file)| format!("{PHRASE_BOOK} has no row for `{word}`, which {file} uses");
    Ok(missing.into_iter().map(problem).collect())
}

fn targets(root: &Path, page: &str) -> Result<Vec<String>> {
    let links = markdown::read(&files::read(root, page)?).links;
    Ok(links
        .iter()
        .filter_map(|link| files::follow(page, link))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_stray_unlisted_and_misplaced_pages_are_named() {
        let root = files::tree(&[
            (SUMMARY, "- [b](lessons/b.md)\n- [a](lessons/a.md)\n"),
            ("docs/lessons/a.md", ""),
            ("docs/lessons/old.md", ""),
        ]);
        let all = ["a", "b"].map(|name| Lesson {
            name: name.into(),
            summary: String::new(),
            variants: vec![],
        });
        assert_eq!(
            lessons(root.path(), &all).unwrap(),
            [
                "the lesson `b` has no page: write docs/lessons/b.md",
                "docs/lessons/old.md is the page of no lesson",
                "docs/SUMMARY.md must have the lessons in the order of `warpwise list`",
            ]
        );
        assert_eq!(
            summary(root.path()).unwrap(),
            ["docs/SUMMARY.md does not list docs/lessons/old.md"]
        );
    }

    #[test]
    fn a_word_needs_a_row_of_its_own() {
        let root = files::tree(&[
            (
                "originals/a.cu",
                "cudaFree(a); cudaFreeHost(b); // cudaMalloc\n",
            ),
            (PHRASE_BOOK, "| `cudaFreeHost(p)` | unlike `cudaFree` |\n"),
        ]);
        assert_eq!(
            phrases(root.path()).unwrap(),
            ["docs/phrase-book.md has no row for `cudaFree`, which originals/a.cu uses"]
        );
    }
}
