//! From the addresses on a program's stack to the line of its own source, by its DWARF.

use std::collections::HashMap;
use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian, SectionId};
use addr2line::{Context, FrameIter, Location};
use object::read::elf::ElfFile64;
use object::{Object, ObjectKind, ObjectSection, ReadCache};
use warpwise_emulator::SourceLine;

/// Parts of the paths of code that is not the user's: the system's, the toolkit's, what nvcc
/// generates, Rust's library, other people's crates, and ours.
const FOREIGN: [&str; 12] = [
    "/usr/include/",
    "/usr/lib/",
    "/usr/local/cuda",
    "/include/c++/",
    "-linux/include/",
    "tmpxft_",
    "/rustc/",
    "/rustlib/",
    "/registry/src/",
    "/git/checkouts/",
    "library/warpwise/src/",
    "support/driver/src/",
];

type Reader = EndianSlice<'static, LittleEndian>;

struct Binary {
    lines: Context<Reader>,
    /// Whether its addresses count from where it is loaded.
    is_movable: bool,
}

pub struct Lines {
    process: i32,
    /// By their paths.
    binaries: HashMap<String, Option<Binary>>,
    known: HashMap<u64, Vec<SourceLine>>,
}

impl Lines {
    pub fn of(process: i32) -> Self {
        Self {
            process,
            binaries: HashMap::new(),
            known: HashMap::new(),
        }
    }

    /// The user's lines at `address`. Inlining makes several, of which the innermost is first.
    pub fn at(&mut self, address: u64) -> &[SourceLine] {
        let Self {
            process,
            binaries,
            known,
        }: &mut Self = self;
        known
            .entry(address)
            .or_insert_with(|| look_up(*process, binaries, address).unwrap_or_default())
    }
}

fn look_up(
    process: i32,
    binaries: &mut HashMap<String, Option<Binary>>,
    address: u64,
) -> Option<Vec<SourceLine>> {
    let (path, loaded_at): (String, u64) = mapping_around(process, address)?;
    let binary: &Binary = binaries
        .entry(path)
        .or_insert_with_key(|path: &String| read(path))
        .as_ref()?;
    let within: u64 = address - if binary.is_movable { loaded_at } else { 0 };
    let mut frames: FrameIter<Reader> = binary.lines.find_frames(within).skip_all_loads().ok()?;
    let mut lines: Vec<SourceLine> = Vec::new();
    while let Ok(Some(frame)) = frames.next() {
        if let Some(Location { file: Some(file), line: Some(line), column }) = frame.location
            && !FOREIGN.iter().any(|part: &&str| file.contains(part))
            // The C library's lines are known where its symbols are installed, but not its sources.
            && Path::new(file).is_absolute()
        {
            lines.push(SourceLine {
                file: file.into(),
                line,
                column: column.unwrap_or(0),
            });
        }
    }
    Some(lines)
}

/// The file that is mapped at `address`, and where its first mapping starts.
fn mapping_around(process: i32, address: u64) -> Option<(String, u64)> {
    let maps: Vec<u8> = fs::read(format!("/proc/{process}/maps")).ok()?;
    let maps: String = String::from_utf8_lossy(&maps).into();
    // A line is `START-END ACCESS OFFSET DEVICE INODE PATH`.
    let mappings = maps.lines().filter_map(|line: &str| {
        let (start, end): (&str, &str) = line.split_once(' ')?.0.split_once('-')?;
        let number = |digits: &str| u64::from_str_radix(digits, 16).ok();
        Some((number(start)?..number(end)?, &line[line.find('/')?..]))
    });
    let path: &str = mappings
        .clone()
        .find(|mapping: &(Range<u64>, &str)| mapping.0.contains(&address))?
        .1;
    let first: u64 = mappings
        .clone()
        .find(|mapping: &(Range<u64>, &str)| mapping.1 == path)?
        .0
        .start;
    Some((path.to_owned(), first))
}

fn read(path: &str) -> Option<Binary> {
    let file: ReadCache<File> = ReadCache::new(File::open(path).ok()?);
    let elf: ElfFile64<object::LittleEndian, &ReadCache<File>> = ElfFile64::parse(&file).ok()?;
    let section = |id: SectionId| -> object::Result<Reader> {
        let bytes: &[u8] = match elf.section_by_name(id.name()) {
            Some(section) => section.data()?,
            None => &[],
        };
        // They are needed for as long as the program runs.
        Ok(Reader::new(bytes.to_vec().leak(), LittleEndian))
    };
    Some(Binary {
        lines: Context::from_dwarf(Dwarf::load(section).ok()?).ok()?,
        is_movable: elf.kind() == ObjectKind::Dynamic,
    })
}
