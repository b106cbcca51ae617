//! The emulator cannot reach outside its own memory, so host memory that kernels may use has a mirror
//! there. It is loaded before they run, and what they changed is stored back after. Copies go to the host's.

use std::mem;
use std::ops::Range;

use warpwise_emulator::Reach;

use super::pinned::Pinned;
use super::{Context, Kind};
use crate::failure::Result;

const PIECE: usize = 1 << 16;

impl Context {
    /// The address by which kernels reach this memory.
    pub(super) fn for_kernels(&mut self, address: u64) -> Result<u64> {
        let Some((start, pinned)) = self.pinned_around(address) else {
            return Ok(address);
        };
        let bytes: u64 = pinned.bytes as u64;
        let mirror: u64 = match (pinned.mirror, pinned.kind) {
            (Some(mirror), _) => return Ok(mirror + (address - start)),
            (None, Kind::Registered) => self.device.allocate(bytes)?,
            (None, _) => self.device.allocate_at(start, bytes).map(|()| start)?,
        };
        (self.pinned.entry(start)).and_modify(|one: &mut Pinned| one.mirror = Some(mirror));
        self.name_on_device(start);
        Ok(mirror + (address - start))
    }

    /// Lets a kernel reach the host memory that its arguments point at.
    pub(super) fn expose(&mut self, params: &mut [Vec<u8>]) -> Result {
        for param in params {
            for word in param.as_chunks_mut::<8>().0 {
                *word = self.for_kernels(u64::from_le_bytes(*word))?.to_le_bytes();
            }
        }
        Ok(())
    }

    /// The mirrors that have addresses of their own, each with the host's.
    fn moved_mirrors(&self) -> impl Iterator<Item = (Range<u64>, u64)> {
        self.pinned
            .iter()
            .filter_map(|(&start, pinned): (&u64, &Pinned)| {
                let mirror: u64 = pinned.mirror.filter(|&mirror: &u64| mirror != start)?;
                Some((mirror..mirror + pinned.bytes as u64, start))
            })
    }

    /// The host's address for one in a mirror. Any other stays as it is.
    pub(super) fn home_of(&self, address: u64) -> u64 {
        home_among(self.moved_mirrors(), address)
    }

    pub(super) fn at_home(&self, mut reached: Vec<Reach>) -> Vec<Reach> {
        let moved: Vec<(Range<u64>, u64)> = self.moved_mirrors().collect();
        for Reach { bytes, .. } in &mut reached {
            let start: u64 = home_among(moved.iter().cloned(), bytes.start);
            *bytes = start..start + (bytes.end - bytes.start);
        }
        reached
    }

    pub(super) fn load_mirrors(&mut self) -> Result {
        for (&start, pinned) in &mut self.pinned {
            let Some(mirror) = pinned.mirror.filter(|_| !pinned.is_loaded) else {
                continue;
            };
            if pinned.snapshot.is_empty() {
                pinned.snapshot = self.host.read(start, pinned.bytes)?.into();
                self.device.write(mirror, &pinned.snapshot)?;
            } else {
                for (offset, old) in (0..).step_by(PIECE).zip(pinned.snapshot.chunks_mut(PIECE)) {
                    let new: &[u8] = &self.host.read(start + offset, old.len())?;
                    if old != new {
                        self.device.write(mirror + offset, new)?;
                        old.copy_from_slice(new);
                    }
                }
            }
            pinned.is_loaded = true;
        }
        Ok(())
    }

    /// Writes only the words that kernels changed, since the host may be working on the others.
    pub(super) fn store_mirrors(&mut self) -> Result {
        for (&start, pinned) in &mut self.pinned {
            let (Some(mirror), true) = (pinned.mirror, mem::take(&mut pinned.is_loaded)) else {
                continue;
            };
            let mut room: Vec<u8> = vec![0; PIECE.min(pinned.bytes)];
            for (offset, old) in (0..).step_by(PIECE).zip(pinned.snapshot.chunks_mut(PIECE)) {
                let new: &mut [u8] = &mut room[..old.len()];
                self.device.read(mirror + offset, new)?;
                for run in changed_runs(old, new) {
                    self.host
                        .write(start + offset + run.start as u64, &new[run.clone()])?;
                    old[run.clone()].copy_from_slice(&new[run]);
                }
            }
        }
        Ok(())
    }
}

fn home_among(mut moved: impl Iterator<Item = (Range<u64>, u64)>, address: u64) -> u64 {
    let found: Option<(Range<u64>, u64)> =
        moved.find(|(mirror, _): &(Range<u64>, u64)| mirror.contains(&address));
    found.map_or(address, |(mirror, start): (Range<u64>, u64)| {
        start + (address - mirror.start)
    })
}

fn changed_runs(old: &[u8], new: &[u8]) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    if old == new {
        return runs;
    }
    let ((old_words, old_tail), (new_words, new_tail)) =
        (old.as_chunks::<4>(), new.as_chunks::<4>());
    let changes = old_words
        .iter()
        .zip(new_words)
        .map(|(old, new): (&[u8; 4], &[u8; 4])| old != new);
    for (index, is_changed) in changes.chain([old_tail != new_tail]).enumerate() {
        let word: Range<usize> = 4 * index..new.len().min(4 * index + 4);
        match runs.last_mut() {
            _ if !is_changed => {}
            Some(run) if run.end == word.start => run.end = word.end,
            _ => runs.push(word),
        }
    }
    runs
}
