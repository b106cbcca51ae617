//! Ways for one warp to touch memory. Each lane loads an element, and stores it back changed.

use anyhow::Result;

use crate::Bench;
use crate::case::fingerprint;
use crate::kernel::HEADER;

const ARRAY_BYTES: usize = 16384;

/// A name, and the element that each lane touches, if any.
type Layout = (&'static str, fn(u32) -> Option<u32>);

const IN_ORDER: Layout = ("in_order", Some);
const REVERSED: Layout = ("reversed", |lane| Some(31 - lane));
const OFFSET_1: Layout = ("offset_1", |lane| Some(lane + 1));
const OFFSET_8: Layout = ("offset_8", |lane| Some(lane + 8));
const STRIDE_2: Layout = ("stride_2", |lane| Some(lane * 2));
const STRIDE_3: Layout = ("stride_3", |lane| Some(lane * 3));
const STRIDE_8: Layout = ("stride_8", |lane| Some(lane * 8));
const STRIDE_32: Layout = ("stride_32", |lane| Some(lane * 32));
const STRIDE_33: Layout = ("stride_33", |lane| Some(lane * 33));
const BROADCAST: Layout = ("broadcast", |_| Some(0));
const SCATTERED: Layout = ("scattered", |lane| Some(lane * lane * 37 % 251));
const FIVE_LANES: Layout = ("five_lanes", |lane| (lane < 5).then_some(lane));
const FIVE_STRIDED: Layout = ("five_lanes_stride_32", |lane| {
    (lane < 5).then_some(lane * 32)
});
const ODD_LANES: Layout = ("odd_lanes", |lane| (lane % 2 == 1).then_some(lane));
const HALVES_ALIKE: Layout = ("halves_alike", |lane| Some(lane % 16));
const TWO_ROWS: Layout = ("two_rows", |lane| Some(lane / 16 * 32));
const PAIRS: Layout = ("pairs", |lane| Some(lane / 2));
const PAIRS_STRIDE_2: Layout = ("pairs_stride_2", |lane| Some(lane / 2 * 2));
const PAIRS_STRIDE_32: Layout = ("pairs_stride_32", |lane| Some(lane / 2 * 32));
const WOVEN_PAIRS: Layout = ("woven_pairs", |lane| Some(lane / 4 * 2 + lane % 2));
const WOVEN_STRIDE_2: Layout = ("woven_stride_2", |lane| Some(lane / 4 * 4 + lane % 2 * 2));
const MIXED_PAIRS: Layout = ("mixed_pairs", |lane| {
    Some(if lane < 16 {
        lane / 2 * 2
    } else {
        lane / 4 * 4 + lane % 2 * 2
    })
});
const FOUR_COLUMNS: Layout = ("four_columns", |lane| Some(lane % 4));

/// For each space and size of element.
#[rustfmt::skip]
const TABLE: [(&str, &[u32], &[Layout]); 6] = [
    ("global", &[4], &[IN_ORDER, REVERSED, OFFSET_1, OFFSET_8, STRIDE_2, STRIDE_8, STRIDE_32,
        BROADCAST, SCATTERED, FIVE_LANES, ODD_LANES, HALVES_ALIKE]),
    ("global", &[1], &[IN_ORDER, STRIDE_3]),
    ("global", &[8, 16], &[IN_ORDER, OFFSET_1, STRIDE_2, BROADCAST, HALVES_ALIKE, SCATTERED]),
    ("shared", &[4], &[IN_ORDER, STRIDE_2, STRIDE_8, STRIDE_32, STRIDE_33, BROADCAST, SCATTERED,
        FIVE_STRIDED, TWO_ROWS]),
    ("shared", &[1, 2], &[IN_ORDER, STRIDE_32]),
    ("shared", &[8, 16], &[IN_ORDER, STRIDE_2, STRIDE_3, STRIDE_32, BROADCAST, SCATTERED, FIVE_LANES,
        FIVE_STRIDED, ODD_LANES, HALVES_ALIKE, TWO_ROWS, PAIRS, PAIRS_STRIDE_2, PAIRS_STRIDE_32,
        WOVEN_PAIRS, WOVEN_STRIDE_2, MIXED_PAIRS, FOUR_COLUMNS]),
];

pub struct Pattern {
    /// Such as `shared_4_stride_32`. It is the kernel's name too.
    pub name: String,
    ptx: String,
}

pub fn patterns() -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for (space, sizes, layouts) in TABLE {
        for &bytes in sizes {
            patterns.extend(
                layouts
                    .iter()
                    .map(|&layout| Pattern::new(space, bytes, layout)),
            );
        }
    }
    patterns
}

impl Pattern {
    fn new(space: &str, bytes: u32, (layout, element): Layout) -> Self {
        let name = format!("{space}_{bytes}_{layout}");
        // The offsets are in constant memory, which none of the counters sees.
        let offset = |lane| element(lane).map_or(-1, |index| i64::from(index * bytes));
        let offsets: Vec<_> = (0..32).map(|lane| offset(lane).to_string()).collect();
        let offsets = offsets.join(", ");
        let (ty, value) = match bytes {
            16 => ("v2.b64".to_owned(), "{%first, %second}"),
            _ => (format!("b{}", 8 * bytes), "%first"),
        };
        // Nothing reads the shared array afterwards, so only `volatile` keeps its accesses.
        let (base, access) = match space {
            "shared" => ("mov.u64 %base, tile;", "volatile.shared"),
            _ => (
                "ld.param.u64 %base, [array]; cvta.to.global.u64 %base, %base;",
                "global",
            ),
        };
        let ptx = format!(
            "{HEADER}.const .s64 offsets[32] = {{{offsets}}};\n\
             .visible .entry {name}(.param .u64 array) {{\n\
             .shared .align 128 .b8 tile[{ARRAY_BYTES}];\n\
             .reg .b32 %lane; .reg .b64 %base, %at, %first, %second; .reg .pred %idle;\n\
             mov.u32 %lane, %tid.x; mov.u64 %at, offsets; mad.wide.u32 %at, %lane, 8, %at;\n\
             ld.const.s64 %at, [%at]; setp.lt.s64 %idle, %at, 0; @%idle ret;\n\
             {base} add.u64 %at, %base, %at; mov.b64 %second, 0;\n\
             ld.{access}.{ty} {value}, [%at];\n\
             not.b64 %first, %first; not.b64 %second, %second;\n\
             st.{access}.{ty} [%at], {value};\n\
             ret;\n}}\n"
        );
        Self { name, ptx }
    }

    pub fn fingerprint(&self) -> u32 {
        fingerprint(self.ptx.bytes())
    }

    pub fn launch(&self, bench: &Bench) -> Result<()> {
        Ok(bench.run_warp(&self.ptx, &self.name, ARRAY_BYTES)?)
    }
}
