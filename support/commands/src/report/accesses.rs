//! Which lanes of a warp touch which sectors of global memory, and which banks of shared memory.

use std::collections::BTreeSet;

use embedded_graphics::pixelcolor::Rgb888;
use image::RgbImage;
use warpwise_emulator::{AccessKind, Location, Profile, SampleAccess, Space};

use super::{counted, one_line};
use warpwise_harness::picture::{Canvas, ink};

const SECTOR_BYTES: u64 = 32;
const BANK_BYTES: u64 = 4;
const BANKS: u64 = 32;

/// The width of a lane or a bank, and its height.
const CELL: (i32, i32) = (13, 18);
const MARGIN: i32 = 8;
/// The room for the names of a panel's rows.
const NAMES: i32 = 48;
const TITLE: i32 = 44;
const PANEL: i32 = 156;
const LANES_TOP: i32 = 30;
const MEMORY_TOP: i32 = 90;
/// There is room to number only some of the lanes and banks.
const NUMBERED: i32 = 4;

const KEY: &str = "Each panel is one warp's most wasteful access. Orange is waste: a sector that is partly unused, \
                   or a bank that needs extra passes.";

/// For each profile, a panel for global memory and one for shared, if it touches them.
pub fn accesses(profiles: &[(String, &Profile)]) -> Option<RgbImage> {
    let rows = profiles
        .iter()
        .map(|(title, profile): &(String, &Profile)| {
            let samples: [Option<Sample>; 2] =
                [Space::Global, Space::Shared].map(|space: Space| worst(profile, space));
            (title, Vec::from_iter(samples.into_iter().flatten()))
        });
    let rows: Vec<(&String, Vec<Sample>)> =
        rows.filter(|(_, samples)| !samples.is_empty()).collect();
    if rows.is_empty() {
        return None;
    }

    let height: i32 = rows
        .iter()
        .map(|(_, samples)| TITLE + PANEL * samples.len() as i32)
        .sum();
    let mut canvas: Canvas = Canvas::new(Canvas::LEGIBLE_WIDTH, height + 64);
    let mut top: i32 = 0;
    for (title, samples) in rows {
        canvas.heading((MARGIN, top + 20), title);
        top += TITLE;
        for sample in samples {
            Panel::at(&mut canvas, (MARGIN, top)).draw(sample);
            top += PANEL;
        }
        canvas.line((0, top), (Canvas::LEGIBLE_WIDTH, top), 1, ink::GREY);
    }
    canvas.paragraph((MARGIN, top + 16), KEY);
    Some(canvas.0)
}

type Sample<'a> = (&'a Location, &'a SampleAccess);

/// Among equally wasteful accesses, the one with the most lanes, and then the last in the source.
fn worst(profile: &Profile, space: Space) -> Option<Sample<'_>> {
    let lines = profile.lines.iter();
    lines
        .flat_map(|line| line.samples.iter().map(|sample| (&line.location, sample)))
        .filter(|(_, sample)| sample.space == space)
        .max_by_key(|(_, sample)| (sample.waste, lanes(sample).count()))
}

/// The active lanes, each with its address.
fn lanes(sample: &SampleAccess) -> impl Iterator<Item = (i32, u64)> {
    let lanes = (0..).zip(sample.addresses);
    lanes.filter_map(|(lane, address)| Some((lane, address?)))
}

struct Panel<'a> {
    canvas: &'a mut Canvas,
    corner: (i32, i32),
}

impl<'a> Panel<'a> {
    fn at(canvas: &'a mut Canvas, corner: (i32, i32)) -> Self {
        Self { canvas, corner }
    }

    fn draw(&mut self, (location, sample): Sample) {
        self.name_row(LANES_TOP, "lane");
        for (lane, address) in (0..).zip(sample.addresses) {
            let colour = address.map_or(ink::GREY, |_| ink::TINTS[2]);
            self.cell(lane, LANES_TOP, colour, true);
        }
        let kind = match sample.kind {
            AccessKind::Load => "read",
            AccessKind::Store => "write",
            AccessKind::Atomic => "atomic",
        };
        let (space, cost): (&str, String) = match sample.space {
            Space::Shared => ("shared", self.banks(sample)),
            _ => ("global", self.sectors(sample)),
        };
        let place = one_line(&location.to_string());
        let place = place.rsplit(['/', '\\']).next().unwrap_or_default();
        let bytes = counted(sample.bytes.into(), "byte");
        let caption = format!("{space} {kind} of {bytes} a lane, at {place}");
        self.canvas.label(self.corner, &caption);
        self.canvas
            .label((self.corner.0, self.corner.1 + 16), &cost);
    }

    /// Only the sectors that are touched, in the order of their addresses.
    fn sectors(&mut self, sample: &SampleAccess) -> String {
        let addresses: BTreeSet<_> = lanes(sample).map(|(_, address)| address).collect();
        let sectors: BTreeSet<_> = addresses.iter().map(|at| at / SECTOR_BYTES).collect();
        let bytes = u64::from(sample.bytes);
        let fewest = (addresses.len() as u64 * bytes).div_ceil(SECTOR_BYTES);
        let width = 32 / sectors.len().max(1) as i32;

        self.name_row(MEMORY_TOP, "sector");
        self.name_row(MEMORY_TOP + CELL.1, "bytes");
        for (number, &sector) in (0..).zip(&sectors) {
            let column = number * width + (width - 1) / 2;
            let is_here = |address: u64| address / SECTOR_BYTES == sector;
            let used = addresses.iter().filter(|&&at| is_here(at)).count() as u64 * bytes;
            let is_wasteful = used < SECTOR_BYTES && sectors.len() as u64 > fewest;
            let users = lanes(sample).filter(|&(_, address)| is_here(address));
            self.target(
                column,
                false,
                used,
                is_wasteful,
                users.map(|(lane, _)| lane),
            );
        }
        let sectors = counted(sectors.len() as u64, "sector");
        format!(
            "{sectors} of 32 bytes; {fewest} would do{}",
            collisions(sample)
        )
    }

    fn banks(&mut self, sample: &SampleAccess) -> String {
        let words_at = |address: u64| {
            address / BANK_BYTES..(address + u64::from(sample.bytes)).div_ceil(BANK_BYTES)
        };
        let words: BTreeSet<_> = lanes(sample).flat_map(|(_, at)| words_at(at)).collect();
        let conflicts = sample.waste.saturating_sub(colliding_lanes(sample));

        self.name_row(MEMORY_TOP, "bank");
        self.name_row(MEMORY_TOP + CELL.1, "words");
        for bank in 0..BANKS {
            let asked = words.iter().filter(|&word| word % BANKS == bank).count() as u64;
            let users = lanes(sample).filter(|(_, address)| address / BANK_BYTES % BANKS == bank);
            let users = users.map(|(lane, _)| lane);
            self.target(bank as i32, true, asked, asked > 1 && conflicts > 0, users);
        }
        counted(conflicts, "bank conflict") + &collisions(sample)
    }

    /// A sector or a bank, with its `load` under it and a line from each lane that uses it.
    fn target(
        &mut self,
        column: i32,
        is_numbered: bool,
        load: u64,
        is_wasteful: bool,
        users: impl Iterator<Item = i32>,
    ) {
        let (line, fill) = match is_wasteful {
            _ if load == 0 => return self.cell(column, MEMORY_TOP, ink::GREY, is_numbered),
            true => (ink::ORANGE, ink::TINTS[1]),
            false => (ink::BLUE, ink::TINTS[0]),
        };
        for lane in users {
            let (from, to) = (
                self.point(lane, LANES_TOP + CELL.1),
                self.point(column, MEMORY_TOP),
            );
            self.canvas.line(from, to, 1, line);
        }
        self.cell(column, MEMORY_TOP, fill, is_numbered);
        // Two digits are wider than a column, so neighbours take turns.
        let lower: i32 = if load > 9 { column % 2 * 13 } else { 0 };
        let below: (i32, i32) = self.point(column, MEMORY_TOP + CELL.1 * 3 / 2 + lower);
        self.canvas.label_around(below, &load.to_string());
    }

    fn cell(&mut self, column: i32, top: i32, colour: Rgb888, is_numbered: bool) {
        let (x, y) = self.point(column, top);
        self.canvas
            .rectangle((x - CELL.0 / 2, y), CELL.0 - 1, CELL.1, colour);
        if is_numbered && column % NUMBERED == 0 {
            self.canvas
                .label_around((x - 1, y + CELL.1 / 2), &column.to_string());
        }
    }

    fn name_row(&mut self, top: i32, name: &str) {
        let (x, y) = self.corner;
        self.canvas.label((x, y + top + CELL.1 / 2), name);
    }

    /// The middle of a column, `down` from the panel's top.
    fn point(&self, column: i32, down: i32) -> (i32, i32) {
        let (x, y) = self.corner;
        (x + NAMES + column * CELL.0 + CELL.0 / 2, y + down)
    }
}

fn colliding_lanes(sample: &SampleAccess) -> u64 {
    let distinct: BTreeSet<_> = lanes(sample).map(|(_, address)| address).collect();
    match sample.kind {
        AccessKind::Atomic => (lanes(sample).count() - distinct.len()) as u64,
        AccessKind::Load | AccessKind::Store => 0,
    }
}

fn collisions(sample: &SampleAccess) -> String {
    match colliding_lanes(sample) {
        0 => String::new(),
        lanes => format!("; {}", counted(lanes, "atomic collision")),
    }
}
