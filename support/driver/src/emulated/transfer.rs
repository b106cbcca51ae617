//! Copies.

use warpwise_emulator::{Finding, FindingKind, Reach};

use super::memory::is_on_device;
use super::queue::Task;
use super::{Clock, Context, Emulator, Kind, Observer, Rows, Side};
use crate::failure::Result;
use crate::host::Call;

#[derive(Clone, Copy)]
pub struct Transfer {
    pub to: Rows,
    pub from: Rows,
    pub row_bytes: usize,
    pub rows: usize,
}

impl Transfer {
    pub fn linear(to: (u64, Side), from: (u64, Side), bytes: usize) -> Self {
        let one = |(first, side): (u64, Side)| Rows {
            first,
            pitch: bytes,
            side,
        };
        Self {
            to: one(to),
            from: one(from),
            row_bytes: bytes,
            rows: 1,
        }
    }

    fn carry_out(&self, context: &mut Context) -> Result {
        let bytes: usize = self.row_bytes;
        for row in 0..self.rows {
            let (to, from): (u64, u64) = (self.to.start_of(row), self.from.start_of(row));
            match (is_on_device(to), is_on_device(from)) {
                (true, true) => context.device.copy(to, from, bytes as u64)?,
                (true, false) => context.device.write(to, &context.host.read(from, bytes)?)?,
                (false, true) => {
                    let read = |into: &mut [u8]| Ok(context.device.read(from, into)?);
                    context.host.write_with(to, bytes, &read)?
                }
                // The two may overlap.
                (false, false) => {
                    let copy: Vec<u8> = context.host.read(from, bytes)?.into();
                    context.host.write(to, &copy)?
                }
            }
        }
        Ok(())
    }
}

impl Emulator {
    /// With no stream it is one of the calls that the manual names synchronous.
    pub fn copy(&mut self, mut transfer: Transfer, stream: Option<u64>) -> Result {
        let (bytes, rows, call): (usize, usize, Call) =
            (transfer.row_bytes, transfer.rows, self.call.clone());
        let (context, observer): (&mut Context, &mut Observer) = self.context_and_observer()?;
        if bytes == 0 || rows == 0 {
            return Ok(());
        }
        let to: Kind =
            context.check_rows(&mut transfer.to, bytes, rows, "the copy's destination")?;
        let from: Kind =
            context.check_rows(&mut transfer.from, bytes, rows, "the copy's source")?;
        if context.is_checked(observer) {
            let ends = [(transfer.to, to), (transfer.from, from)].into_iter();
            let misstated = ends.filter(|&(end, kind): &(Rows, Kind)| {
                (end.side, kind) == (Side::Host, Kind::Device)
            });
            observer.keep(misstated.map(|_| wrong_direction(&call)).take(1), None);
            context.note_copy(&transfer, &call);
        }

        let action = move |context: &mut Context, observer: &mut Observer| {
            if [to, from]
                .iter()
                .any(|kind: &Kind| ![Kind::Device, Kind::Pageable].contains(kind))
            {
                context.store_mirrors()?;
            }
            transfer.carry_out(context)?;
            if from == Kind::Device && to != Kind::Device && context.is_checked(observer) {
                context.note_unwritten(&transfer, &call, observer);
            }
            let mut reached: Vec<Reach> = Vec::new();
            for (end, kind, writes) in [(transfer.to, to, true), (transfer.from, from, false)] {
                // Ordinary memory is done with by the time that the call returns.
                if kind != Kind::Pageable && context.looks_for_races(observer) {
                    reached.extend(end.reach(bytes, rows, writes));
                }
            }
            Ok(reached)
        };
        let done: Clock =
            self.enqueue(stream.unwrap_or(0), Task::Device("copy", Box::new(action)))?;
        // The manual's rules on which copies wait.
        match (to, from, stream) {
            (Kind::Device, Kind::Device, _) => Ok(()),
            (Kind::Pageable, _, _) | (_, _, None) => self.wait_for(&done),
            // The program may reuse the source at once, but nothing says that the rest is done.
            (_, Kind::Pageable, _) => self.hurry(&done),
            _ => Ok(()),
        }
    }
}

/// NVIDIA's driver lets this pass, but the manual calls it undefined.
fn wrong_direction(call: &Call) -> Finding {
    let mut finding: Finding = Finding::new(
        FindingKind::WrongPointer,
        "a copy's direction says host memory where the pointer is to the device's",
        "a copy takes its destination first: check that order, and the direction",
    );
    finding.host.push(call.label("copies"));
    finding
}
