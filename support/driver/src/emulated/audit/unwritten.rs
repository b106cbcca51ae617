//! Results that come back to the host although nothing has written them.

use warpwise_emulator::{Finding, FindingKind};
use warpwise_words::grouped;

use crate::emulated::{Context, Observer, Transfer};
use crate::host::Call;

impl Context {
    /// The host may never look at that part, so it is only a note.
    pub(in crate::emulated) fn note_unwritten(
        &mut self,
        transfer: &Transfer,
        call: &Call,
        observer: &mut Observer,
    ) {
        let bytes: u64 = transfer.row_bytes as u64;
        let in_row = |row: usize| {
            self.device
                .first_unwritten(transfer.from.start_of(row), bytes)
        };
        let Some(offset) = (0..transfer.rows).find_map(in_row) else {
            return;
        };
        let message: String = format!(
            "a copy to the host takes part of {} that nothing has written, from byte {} on",
            self.name_of(transfer.from.first),
            grouped(offset)
        );
        let cure: &str = "on a GPU it is garbage: if it is a result, launch enough blocks to cover \
            it, or loop over the grid";
        let mut note: Finding = Finding::new(FindingKind::NeverWritten, message, cure);
        note.host.push(call.label("copies it"));
        observer.keep([note], None);
    }
}
