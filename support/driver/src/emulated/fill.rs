//! Setting memory to a pattern.

use super::queue::Task;
use super::{Clock, Context, Emulator, Kind, Observer, Rows, Side, Transfer};
use crate::failure::{Failure, Result};
use crate::host::Call;

pub struct Fill {
    to: Rows,
    pattern: Vec<u8>,
    row_bytes: usize,
    rows: usize,
}

impl Fill {
    pub fn linear(first: u64, pattern: &[u8], count: usize) -> Self {
        let row_bytes: usize = count.saturating_mul(pattern.len());
        Self {
            to: Rows {
                first,
                pitch: row_bytes,
                side: Side::Device,
            },
            pattern: pattern.into(),
            row_bytes,
            rows: 1,
        }
    }

    pub fn repeated(mut self, rows: usize, pitch: usize) -> Self {
        (self.rows, self.to.pitch) = (rows, pitch);
        self
    }
}

impl Emulator {
    pub fn fill(&mut self, fill: Fill, stream: Option<u64>) -> Result {
        let Fill {
            mut to,
            pattern,
            row_bytes,
            rows,
        }: Fill = fill;
        let call: Call = self.call.clone();
        let context: &mut Context = self.context()?;
        if row_bytes == 0 || rows == 0 {
            return Ok(());
        }
        if !to.first.is_multiple_of(pattern.len() as u64) {
            return Err(Failure::invalid_value(
                "a fill must be aligned to its value's size",
            ));
        }
        let kind: Kind = context.check_rows(&mut to, row_bytes, rows, "the memory to set")?;
        let from: Rows = Rows { first: 0, ..to };
        context.note_copy(
            &Transfer {
                to,
                from,
                row_bytes,
                rows,
            },
            &call,
        );

        let action = move |context: &mut Context, observer: &mut Observer| {
            let count: usize = row_bytes / pattern.len();
            if kind != Kind::Device {
                context.store_mirrors()?;
            }
            for start in (0..rows).map(|row: usize| to.start_of(row)) {
                match kind {
                    Kind::Device => context.device.fill(start, &pattern, count as u64)?,
                    _ => context.host.write(start, &pattern.repeat(count))?,
                }
            }
            let rows: usize = if context.looks_for_races(observer) {
                rows
            } else {
                0
            };
            Ok(to.reach(row_bytes, rows, true).collect())
        };
        let done: Clock =
            self.enqueue(stream.unwrap_or(0), Task::Device("fill", Box::new(action)))?;
        // By the manual, a fill waits only where it is of pinned memory.
        match (kind, stream) {
            (Kind::Pinned | Kind::Registered, None) => self.wait_for(&done),
            _ => Ok(()),
        }
    }
}
