//! Makes a page in which to step through an emulated launch, and the same record as JSON.
//!
//! The emulator records a [`Trace`]. This crate adds the source, the buffers' names and the types of
//! their numbers, and puts that record into the page whose parts are in `web/`.

mod buffers;
mod html;
mod left_out;
mod listing;
mod numbers;
mod record;

use warpwise_emulator::Location;
use warpwise_emulator::trace::Trace;
use warpwise_findings::Place;

pub struct Page {
    /// All in one file, which fetches nothing.
    pub html: String,
    /// docs/trace.md has its format.
    pub json: String,
    /// A sentence for each thing that was not recorded.
    pub left_out: Vec<String>,
}

/// `launches` is how many the program made. `place_of` finds a line's source, as for a finding.
pub fn page<'a>(
    trace: &Trace,
    title: &str,
    launches: u64,
    place_of: impl Fn(&Location) -> Place<'a>,
) -> Page {
    let left_out: Vec<String> = left_out::sentences(trace, launches);
    let json: String = record::of(trace, title, &left_out, &place_of).to_string() + "\n";
    Page {
        html: html::around(&json),
        json,
        left_out,
    }
}
