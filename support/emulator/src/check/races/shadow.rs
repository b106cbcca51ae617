//! Who has touched each word of a buffer.
//!
//! A word keeps its last plain write, and of each other role the two accesses whose threads are
//! farthest apart. Whoever comes next is then almost always unordered with one of those two if it is
//! with any.

use std::ops::Range;

use super::order::{BlockOrder, Record};
use super::{Party, Role, Touch};
use crate::check::step::thread;
use crate::lanes::{self, Mask};

const PAGE_BYTES: u64 = 1024;

#[derive(Default)]
pub struct Shadow {
    pages: Vec<Option<Box<Page>>>,
    page_bytes: u64,
    /// Most inputs are never written, so their reads are only listed until a write comes.
    unfiled: Vec<WarpRead>,
    is_written: bool,
}

/// A plain read by a warp whose lanes are evenly spaced.
struct WarpRead {
    by_lane_zero: Record,
    last_barrier: u32,
    lanes: Mask,
    first_offset: u64,
    stride: u32,
    bytes: u32,
}

#[derive(Default)]
struct Page {
    /// Records are kept by word until an access is narrower, and by byte from then on.
    is_by_byte: bool,
    /// By role; each is empty until its first access.
    records: [Vec<Record>; Role::COUNT],
}

impl Shadow {
    pub fn bytes(&self) -> u64 {
        self.page_bytes + (size_of_val(&*self.pages) + size_of_val(&*self.unfiled)) as u64
    }

    /// The lanes whose bytes the launch has written, each with such a write.
    pub fn writes_under(&self, touch: &Touch) -> impl Iterator<Item = (usize, Party)> {
        let lanes: Mask = if self.is_written {
            touch.footprint.lanes
        } else {
            0
        };
        lanes::each(lanes).filter_map(|lane: usize| {
            let offset: u64 = touch.footprint.addresses[lane] - touch.buffer.base();
            let page: &Page = self.pages.get((offset / PAGE_BYTES) as usize)?.as_deref()?;
            let bytes: u32 = touch
                .footprint
                .bytes
                .max(if page.is_by_byte { 1 } else { 4 });
            let write: Party = (page.units(offset, bytes)).find_map(|unit: usize| {
                page.find(unit, Role::WRITES, |(earlier, _): Party| {
                    !earlier.is_empty()
                })
            })?;
            Some((lane, write))
        })
    }

    /// Records an access, and calls `race` with each that does not surely precede it, itself and the
    /// address.
    /// Stops short if the shadow outgrows `room`.
    pub fn touch(
        &mut self,
        touch: &Touch,
        order: &BlockOrder,
        room: u64,
        mut race: impl FnMut(Party, Party, u64),
    ) {
        let &Touch {
            buffer,
            footprint,
            role,
            ..
        } = touch;
        if role == Role::Read
            && !self.is_written
            && let Some(stride) = footprint.stride()
        {
            self.unfiled.push(WarpRead {
                by_lane_zero: order.record(thread(touch.warp, 0), touch.site),
                last_barrier: order.last_barrier,
                lanes: footprint.lanes,
                first_offset: footprint.first() - buffer.base(),
                stride,
                bytes: footprint.bytes,
            });
            // A buffer that is read over and over takes less room once filed.
            if size_of_val(&*self.unfiled) as u64 > 8 * buffer.bytes().max(PAGE_BYTES) {
                self.file_reads(room);
            }
            return;
        }
        if role != Role::Read {
            self.is_written = true;
            self.file_reads(room);
        }
        let is_broadcast = footprint.stride() == Some(0) && order.treats_lanes_alike(touch.warp);
        let lanes = if is_broadcast && !matches!(role, Role::Write | Role::Rewrite) {
            outermost(footprint.lanes)
        } else {
            footprint.lanes
        };
        // A copy of the loop for each of the commonest cases, in which the role's tables fold away.
        let race: &mut dyn FnMut(Party, Party, u64) = &mut race;
        match (role, footprint.bytes, order.has_fenced()) {
            (Role::Read, 4, false) => self.file(touch, lanes, (Role::Read, 4, false), order, race),
            (Role::Write, 4, false) => {
                self.file(touch, lanes, (Role::Write, 4, false), order, race)
            }
            (Role::Update, 4, false) => {
                self.file(touch, lanes, (Role::Update, 4, false), order, race)
            }
            other => self.file(touch, lanes, other, order, race),
        }
    }

    #[inline(always)]
    fn file(
        &mut self,
        touch: &Touch,
        lanes: Mask,
        (role, bytes, has_fenced): (Role, u32, bool),
        order: &BlockOrder,
        race: &mut dyn FnMut(Party, Party, u64),
    ) {
        let by_lane_zero = order.record(thread(touch.warp, 0), touch.site);
        for lane in lanes::each(lanes) {
            let (address, record) = (touch.footprint.addresses[lane], by_lane_zero.by_lane(lane));
            let offset = address - touch.buffer.base();
            let page = self.page(offset, bytes, role);
            let (mut rival, mut doubt): (Option<Party>, Option<Party>) = (None, None);
            for unit in page.units(offset, bytes) {
                if rival.is_none() {
                    rival = page.find_rival(
                        unit,
                        (record, role),
                        #[inline(always)]
                        |earlier: Record| precedes(earlier, record, order, has_fenced),
                    );
                }
                if has_fenced && rival.is_none() && doubt.is_none() && order.has_glimpsed(record) {
                    let surely = |earlier: Record| order.surely_precedes(earlier, record);
                    doubt = page.find_rival(unit, (record, role), surely);
                }
                page.keep(
                    unit,
                    role,
                    record,
                    #[inline(always)]
                    |earlier: Record| precedes(earlier, record, order, has_fenced),
                );
            }
            if let Some(rival) = rival.or(doubt) {
                race(rival, (record, role), address);
            }
        }
    }

    fn file_reads(&mut self, room: u64) {
        if self.unfiled.is_empty() {
            return;
        }
        for read in std::mem::take(&mut self.unfiled) {
            let first = lanes::first(read.lanes);

            let lanes = if read.stride == 0 {
                outermost(read.lanes)
            } else {
                read.lanes
            };
            for lane in lanes::each(lanes) {
                let offset = read.first_offset + (lane - first) as u64 * u64::from(read.stride);
                let record = read.by_lane_zero.by_lane(lane);
                let page = self.page(offset, read.bytes, Role::Read);
                for unit in page.units(offset, read.bytes) {
                    page.keep(unit, Role::Read, record, |earlier| {
                        earlier.plainly_precedes(record, read.last_barrier)
                    });
                }
            }
            if self.bytes() > room {
                return;
            }
        }
    }

    /// The page of `offset`, made ready for an access of `bytes` in `role`.
    #[inline(always)]
    fn page(&mut self, offset: u64, bytes: u32, role: Role) -> &mut Page {
        let index = (offset / PAGE_BYTES) as usize;
        let is_ready = |page: &Page| {
            !page.records[role as usize].is_empty() && (bytes >= 4 || page.is_by_byte)
        };
        if !self
            .pages
            .get(index)
            .and_then(Option::as_deref)
            .is_some_and(is_ready)
        {
            self.prepare(index, bytes, role);
        }
        self.pages[index].get_or_insert_default()
    }

    #[cold]
    fn prepare(&mut self, index: usize, bytes: u32, role: Role) {
        self.pages
            .resize_with(self.pages.len().max(index + 1), || None);
        let page = self.pages[index].get_or_insert_default();
        self.page_bytes -= page.bytes();
        page.prepare(bytes, role);
        self.page_bytes += page.bytes();
    }

    pub fn forget(&mut self, offsets: Range<u64>) {
        let pages = offsets.start / PAGE_BYTES..offsets.end.div_ceil(PAGE_BYTES);
        for index in pages {
            let Some(Some(page)) = self.pages.get_mut(index as usize) else {
                continue;
            };
            let start = offsets.start.max(index * PAGE_BYTES);
            let end = offsets
                .end
                .min((index + 1) * PAGE_BYTES)
                .next_multiple_of(4);
            let (units, units_in_page) =
                (page.units(start, (end - start) as u32), page.unit_count());
            for records in &mut page.records {
                let kept = records.len() / units_in_page;
                records[units.start * kept..units.end * kept].fill(Record::default());
            }
        }
    }
}

#[inline(always)]
fn precedes(earlier: Record, later: Record, order: &BlockOrder, has_fenced: bool) -> bool {
    match has_fenced {
        true => order.precedes(earlier, later),
        false => order.precedes_by_barrier(earlier, later),
    }
}

/// Of lanes that all use one place, the first and the last can stand for the rest.
fn outermost(lanes: Mask) -> Mask {
    1 << lanes::first(lanes) | 1 << lanes.ilog2()
}

impl Page {
    fn bytes(&self) -> u64 {
        self.records
            .iter()
            .map(|records| size_of_val(&**records) as u64)
            .sum()
    }

    fn unit_count(&self) -> usize {
        self.units(0, PAGE_BYTES as u32).len()
    }

    #[inline(always)]
    fn units(&self, offset: u64, bytes: u32) -> Range<usize> {
        let (start, shift) = (
            (offset % PAGE_BYTES) as usize,
            if self.is_by_byte { 0 } else { 2 },
        );
        start >> shift..(start + bytes as usize) >> shift
    }

    fn prepare(&mut self, bytes: u32, role: Role) {
        if bytes < 4 && !self.is_by_byte {
            let words = self.unit_count();
            for records in self
                .records
                .iter_mut()
                .filter(|records| !records.is_empty())
            {
                let by_word = records.chunks(records.len() / words);
                *records = by_word
                    .flat_map(|word| [word; 4])
                    .flatten()
                    .copied()
                    .collect();
            }
            self.is_by_byte = true;
        }
        let length = self.unit_count() * role.records_kept();
        self.records[role as usize].resize(length, Record::default());
    }

    #[inline(always)]
    fn find_rival(
        &self,
        unit: usize,
        (record, role): Party,
        precedes: impl Fn(Record) -> bool,
    ) -> Option<Party> {
        self.find(
            unit,
            role.rivals(),
            #[inline(always)]
            |(earlier, rival): Party| {
                !(precedes(earlier)
                    || role.agrees_in_block(rival) && earlier.block() == record.block())
            },
        )
    }

    #[inline(always)]
    fn find(&self, unit: usize, roles: &[Role], test: impl Fn(Party) -> bool) -> Option<Party> {
        for &role in roles {
            if self.records[role as usize].is_empty() {
                continue;
            }
            let kept: usize = role.records_kept();
            let records: Option<&[Record]> =
                self.records[role as usize].get(unit * kept..(unit + 1) * kept);
            for &earlier in records.unwrap_or_default() {
                if test((earlier, role)) {
                    return Some((earlier, role));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn keep(&mut self, unit: usize, role: Role, record: Record, precedes: impl Fn(Record) -> bool) {
        let kept = role.records_kept();
        match &mut self.records[role as usize][unit * kept..(unit + 1) * kept] {
            [first, second] if !precedes(*first) => {
                if record.distance(*first) >= second.distance(*first) || precedes(*second) {
                    *second = record;
                }
            }
            records => records[0] = record,
        }
    }
}
