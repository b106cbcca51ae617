//! Loads, stores and atomics.

use std::sync::MutexGuard;
use std::sync::atomic::{Ordering, fence};

use super::route::{Intent, Target};
use super::transfer::{gather, mark_written, pack, scatter};
use super::warp::Executor;
use crate::compute::{Integer, Update};
use crate::job::Run;
use crate::lanes::{self, Mask, Row};
use crate::memory::{self, Buffer, Footprint, LOCAL_WINDOW};
use crate::program::{Access, Atomic, Order, Pc};
use crate::registers::{Register, Source};
use crate::{AccessKind, Space};

impl<'a> Executor<'a, '_> {
    #[inline(always)]
    pub fn load(&mut self, pc: Pc, lanes: Mask, access: &Access, into: &[Register]) -> Run {
        if let (&[into], Some(value)) = (into, self.parameter(access)) {
            self.warp.registers.write(into, &Row::splat(value), lanes);
            return Ok(());
        }
        let footprint = self.footprint(access, into.len(), lanes);
        let intent = Intent::new(pc, AccessKind::Load, access);
        let _whole = self.keep_whole(access);
        self.reach(
            intent,
            &footprint,
            #[inline(always)]
            |this, target, footprint| {
                this.load_elements(target, footprint, Integer::of(access.ty), into);
            },
        )?;
        if access.order != Order::Weak {
            fence(Ordering::Acquire);
            self.note_poll(pc, lanes, footprint.first(), into[0]);
        }
        Ok(())
    }

    /// The short way to a kernel's parameter, which every warp starts by loading.
    #[inline(always)]
    fn parameter(&self, access: &Access) -> Option<u64> {
        if access.space != Some(Space::Param) || access.base != Source::ZERO {
            return None;
        }
        let (address, bytes) = (access.offset as u64, access.ty.bytes());
        let buffer = memory::find(&self.job.params, address)?;
        let fits =
            address & u64::from(bytes - 1) == 0 && address + u64::from(bytes) <= buffer.end();
        fits.then(|| Integer::of(access.ty).extend(buffer.load(address - buffer.base(), bytes)))
    }

    #[inline(always)]
    pub fn load_elements(
        &mut self,
        target: Target,
        footprint: &Footprint,
        int: Integer,
        into: &[Register],
    ) {
        let bytes = int.bits / 8;
        for (position, &register) in (0..).zip(into) {
            let skip = position * bytes;
            let mut values = match target {
                Target::Buffer(buffer) => gather(buffer, footprint, skip, bytes),
                Target::Local => Row::from_fn(|lane| {
                    let address = footprint.addresses[lane] - LOCAL_WINDOW + u64::from(skip);
                    self.warp.local.load(lane, address, bytes)
                }),
            };
            if int.is_signed {
                values = Row::from_fn(|lane| int.extend(values[lane]));
            }
            self.warp
                .registers
                .write(register, &values, footprint.lanes);
        }
    }

    #[inline(always)]
    pub fn store(&mut self, pc: Pc, lanes: Mask, access: &Access, from: &[Source]) -> Run {
        let footprint = self.footprint(access, from.len(), lanes);
        let intent = Intent::new(pc, AccessKind::Store, access);
        let _whole = self.keep_whole(access);
        if access.order != Order::Weak {
            fence(Ordering::Release);
        }
        self.reach(
            intent,
            &footprint,
            #[inline(always)]
            |this, target, footprint| {
                this.store_elements(target, footprint, access.ty.bytes(), from);
            },
        )
    }

    #[inline(always)]
    fn store_elements(
        &mut self,
        target: Target,
        footprint: &Footprint,
        bytes: u32,
        from: &[Source],
    ) {
        let (registers, local) = (&self.warp.registers, &mut self.warp.local);
        // Narrow elements of a vector go a word at a time.
        let unit = bytes.max(footprint.bytes.min(4));
        for (position, parts) in (0..).zip(from.chunks((unit / bytes) as usize)) {
            let packed;
            let values = if let [only] = parts {
                registers.read(*only)
            } else {
                packed = Row::from_fn(|lane| {
                    pack(parts.iter().map(|&p| registers.read(p)[lane]), bytes)
                });
                &packed
            };
            let skip = position * unit;
            match target {
                Target::Buffer(buffer) => scatter(buffer, footprint, skip, unit, values),
                Target::Local => lanes::each(footprint.lanes).for_each(|lane| {
                    let address = footprint.addresses[lane] - LOCAL_WINDOW + u64::from(skip);
                    local.store(lane, address, unit, values[lane]);
                }),
            }
        }
        if let Target::Buffer(buffer) = target {
            mark_written(buffer, footprint);
            self.note_change(buffer.space == Space::Shared);
        }
    }

    #[inline(always)]
    pub fn atomic(&mut self, pc: Pc, lanes: Mask, atomic: &Atomic) -> Run {
        let footprint = self.footprint(&atomic.access, 1, lanes);
        let is_count = (atomic.update, footprint.bytes, atomic.old) == (Update::Add, 4, None);
        let intent = Intent {
            is_count,
            ..Intent::new(pc, AccessKind::Atomic, &atomic.access)
        };
        let _whole = self.keep_whole(&atomic.access);
        self.reach(
            intent,
            &footprint,
            #[inline(always)]
            |this, target, footprint| match target {
                Target::Buffer(buffer) if is_count => {
                    this.count(buffer, footprint, atomic.operands[0])
                }
                Target::Buffer(buffer) => this.update(buffer, footprint, atomic),
                Target::Local => {}
            },
        )?;
        if let Some(old) = atomic.old {
            self.note_poll(pc, lanes, footprint.first(), old);
        }
        Ok(())
    }

    #[inline(always)]
    fn count(&mut self, buffer: &'a Buffer, footprint: &Footprint, terms: Source) {
        let terms = self.warp.registers.read(terms);
        self.held_adds.add(buffer, footprint, terms);
        mark_written(buffer, footprint);
        if lanes::each(footprint.lanes).any(|lane| terms[lane] as u32 != 0) {
            self.note_change(buffer.space == Space::Shared);
        }
    }

    fn update(&mut self, buffer: &Buffer, footprint: &Footprint, atomic: &Atomic) {
        let int = Integer::of(atomic.access.ty);
        let [b, c] = atomic
            .operands
            .map(|source| self.warp.registers.read(source));
        let (mut olds, mut changes) = (Row::default(), 0);
        for lane in lanes::each(footprint.lanes) {
            let change = |old| {
                atomic
                    .update
                    .apply(int, buffer.space, old, [b[lane], c[lane]])
            };
            olds[lane] = buffer.update(
                footprint.addresses[lane] - buffer.base(),
                footprint.bytes,
                change,
            );
            changes |= olds[lane] ^ change(olds[lane]);
        }
        if let Some(old) = atomic.old {
            self.warp.registers.write(old, &olds, footprint.lanes);
        }
        mark_written(buffer, footprint);
        if changes & int.mask() != 0 {
            self.note_change(buffer.space == Space::Shared);
        }
    }

    pub fn fence(&mut self) {
        self.held_adds.settle();
        fence(Ordering::SeqCst);
    }

    #[inline(always)]
    pub fn footprint(&self, access: &Access, elements: usize, lanes: Mask) -> Footprint {
        let bases = self.warp.registers.read(access.base);
        Footprint::new(
            access.space,
            bases,
            access.offset,
            access.ty.bytes() * elements as u32,
            lanes,
        )
    }

    /// Keeps another core from seeing half of a 64-bit access that is meant to be atomic.
    #[inline(always)]
    fn keep_whole(&self, access: &Access) -> Option<MutexGuard<'a, ()>> {
        let is_exposed = access.order != Order::Weak && access.space != Some(Space::Shared);
        (is_exposed && access.ty.bits() == 64).then(|| self.job.lock_wide())
    }
}
