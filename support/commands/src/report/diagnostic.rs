//! A finding, with the advice that only this program's options can give.

use warpwise_emulator::Finding;

use crate::budget::Budget;
use crate::sources::Sources;

/// `is_on_purpose` makes a warning of what would be an error.
pub fn render(finding: &Finding, sources: Sources, is_on_purpose: bool) -> String {
    let mut finding = finding.clone();
    if let Some(budget) = Budget::named_in(&finding.cure) {
        finding.cure += &format!(" with --budget {budget}=N");
    }
    warpwise_findings::render(&finding, |location| sources.place(location), is_on_purpose)
}
