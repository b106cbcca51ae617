//! A finding, laid out as a compiler lays out an error.

use std::io;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use warpwise_emulator::{Finding, HostLabel, Label, Location};
use warpwise_words::terminal::has_colours;
use warpwise_words::{counted, one_line};

use crate::Place;

const COLUMNS: usize = 120;

/// What a thread or the host does at one place.
struct Mark<'a> {
    place: Place<'a>,
    words: String,
    /// For where the place's text cannot be shown.
    sentence: String,
    is_culprit: bool,
}

/// Some lines of one file, and what to say under them.
struct Excerpt {
    file: String,
    first_line: usize,
    code: String,
    marks: Vec<(AnnotationKind, Range<usize>, String)>,
}

/// `is_on_purpose` makes a warning of what would be an error.
pub fn render<'a>(
    finding: &Finding,
    place_of: impl Fn(&Location) -> Place<'a>,
    is_on_purpose: bool,
) -> String {
    let of_thread = |label: &Label| {
        let place: Place = place_of(&label.location);
        Mark {
            words: words_for(label, &place),
            place,
            sentence: format!("{} {} at {}", label.thread, label.action, label.location),
            is_culprit: false,
        }
    };
    let of_host = |label: &HostLabel| Mark {
        place: place_of(&Location {
            ptx_line: 0,
            source: label.source.clone(),
        }),
        words: format!("the host {}", label.action),
        sentence: label.to_string(),
        is_culprit: false,
    };
    let mut marks: Vec<Mark> = (finding.labels.iter().map(of_thread))
        .chain(finding.host.iter().map(of_host))
        .collect();
    if let Some(first) = marks.first_mut() {
        first.is_culprit = true;
    }
    let (shown, unshown): (Vec<Mark>, Vec<Mark>) = marks
        .into_iter()
        .partition(|mark: &Mark| mark.place.code().is_some());
    let excerpts: Vec<Excerpt> = shown
        .chunk_by(|a: &Mark, b: &Mark| a.place.file == b.place.file)
        .map(excerpt)
        .collect();

    let mut notes: Vec<String> = unshown
        .into_iter()
        .map(|mark: Mark| mark.sentence)
        .collect();
    if finding.repeats > 0 {
        let times = counted(finding.repeats, "more time");
        notes.push(format!("the same mistake was made here {times}"));
    }

    let level: Level = match is_on_purpose {
        _ if finding.kind.is_note() => Level::NOTE,
        true => Level::WARNING,
        false => Level::ERROR,
    };
    let title = level.primary_title(one_line(&finding.message));
    let group = Group::with_title(title.id(finding.kind.name()))
        .elements(excerpts.iter().map(Excerpt::snippet))
        .elements(notes.iter().map(|note| Level::NOTE.message(one_line(note))))
        .element(Level::HELP.message(one_line(&finding.cure)));
    renderer().term_width(COLUMNS).render(&[group])
}

fn renderer() -> Renderer {
    if has_colours(&io::stdout()) && has_colours(&io::stderr()) {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
}

/// `places` are in one file, which has all their lines.
fn excerpt(places: &[Mark]) -> Excerpt {
    let lines = || places.iter().map(|mark: &Mark| mark.place.line);
    let (first_line, last_line) = (lines().min().unwrap_or(1), lines().max().unwrap_or(1));
    let Place { file, text, .. }: &Place = &places[0].place;

    let (mut code, mut marks) = (String::new(), Vec::new());
    let numbered = (1..).zip(text.iter().flat_map(|text| text.lines()));
    for (number, line) in numbered.take(last_line).skip(first_line - 1) {
        let line = one_line(&line.replace('\t', "    "));
        let span = statement_in(&line);
        for mark in places
            .iter()
            .filter(|mark: &&Mark| mark.place.line == number)
        {
            let kind = match mark.is_culprit {
                true => AnnotationKind::Primary,
                false => AnnotationKind::Context,
            };
            let span = code.len() + span.start..code.len() + span.end;
            marks.push((kind, span, one_line(&mark.words)));
        }
        code += &line;
        code.push('\n');
    }
    Excerpt {
        file: one_line(file),
        first_line,
        code,
        marks,
    }
}

/// The line without its indentation and its comment.
fn statement_in(line: &str) -> Range<usize> {
    let start = line.len() - line.trim_start().len();
    let statement = line[start..].split(" //").next().unwrap_or_default();
    start..start + statement.trim_end().len()
}

/// Where the PTX stands in for a source file that is missing, this still names the source's line.
fn words_for(label: &Label, place: &Place) -> String {
    let words = format!("{} {}", label.thread, label.action);
    match &label.location.source {
        Some(source) if *source.file != place.file => format!("{words} at {source}"),
        _ => words,
    }
}

impl Excerpt {
    fn snippet(&self) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        let marks = self.marks.iter();
        Snippet::source(&self.code)
            .path(&self.file)
            .line_start(self.first_line)
            .annotations(marks.map(|(kind, span, words)| kind.span(span.clone()).label(words)))
    }
}
