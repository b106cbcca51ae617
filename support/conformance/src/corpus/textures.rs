//! Fetches from each kind of texture.

use cust::sys::CUaddress_mode::{self, *};
use cust::sys::CUarray_format::{self, *};
use cust::sys::CUfilter_mode::{self, CU_TR_FILTER_MODE_LINEAR, CU_TR_FILTER_MODE_POINT};
use cust::sys::{CU_TRSF_NORMALIZED_COORDINATES, CU_TRSF_READ_AS_INTEGER};

use crate::case::{Case, Row, Shape, Texels};
use crate::image::Image;
use crate::image::Storage::{self, Array, Layers, Linear, Pitched};
use crate::random::Random;
use crate::table::{Forms, forms};

const THREADS: u32 = 64;

/// A geometry as PTX names it, and a texture for it.
type Layout = (&'static str, Storage, [usize; 3]);

const ROW: Layout = ("1d", Linear, [9, 0, 0]);
const PLANE: Layout = ("2d", Array, [5, 3, 0]);
const VOLUME: Layout = ("3d", Array, [5, 3, 7]);
const LAYOUTS: [Layout; 6] = [
    ("1d", Array, [7, 0, 0]),
    PLANE,
    ("2d", Pitched, [11, 4, 0]),
    VOLUME,
    ("a1d", Layers, [7, 0, 3]),
    ("a2d", Layers, [5, 3, 2]),
];
/// On either side of the sizes at which a normalised coordinate gains a bit.
const LARGE: [Layout; 6] = [
    ("2d", Array, [8191, 3, 0]),
    ("2d", Array, [3, 8193, 0]),
    ("1d", Array, [65_535, 0, 0]),
    ("1d", Array, [65_537, 0, 0]),
    ("3d", Array, [3, 3, 2047]),
    ("3d", Array, [3, 3, 4095]),
];
const MODES: [(&str, CUaddress_mode); 4] = [
    ("wrap", CU_TR_ADDRESS_MODE_WRAP),
    ("clamp", CU_TR_ADDRESS_MODE_CLAMP),
    ("mirror", CU_TR_ADDRESS_MODE_MIRROR),
    ("border", CU_TR_ADDRESS_MODE_BORDER),
];
const FILTERS: [CUfilter_mode; 2] = [CU_TR_FILTER_MODE_POINT, CU_TR_FILTER_MODE_LINEAR];
const FORMATS: [(&str, CUarray_format); 8] = [
    ("f32", CU_AD_FORMAT_FLOAT),
    ("f16", CU_AD_FORMAT_HALF),
    ("u8", CU_AD_FORMAT_UNSIGNED_INT8),
    ("s8", CU_AD_FORMAT_SIGNED_INT8),
    ("u16", CU_AD_FORMAT_UNSIGNED_INT16),
    ("s16", CU_AD_FORMAT_SIGNED_INT16),
    ("u32", CU_AD_FORMAT_UNSIGNED_INT32),
    ("s32", CU_AD_FORMAT_SIGNED_INT32),
];
const FAR: [f32; 9] = [
    f32::NAN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    -0.0,
    -1e-40,
    -1e-10,
    1e30,
    1000.3,
    -65536.3,
];

/// A case, before it is named.
#[derive(Clone, Copy)]
struct Fetch {
    geometry: &'static str,
    image: Image,
    format: (&'static str, CUarray_format),
    channels: u32,
    is_by_index: bool,
    has_level: bool,
}

pub fn cases() -> Vec<Case> {
    let mut all: Vec<Fetch> = Vec::new();
    for filter in FILTERS {
        for layout in LAYOUTS {
            for flags in [0, CU_TRSF_NORMALIZED_COORDINATES] {
                all.extend(
                    (0..4).map(|mode: usize| Fetch::of(layout, filter, flags).addressed([mode; 3])),
                );
            }
            all.push(Fetch {
                has_level: true,
                ..Fetch::of(layout, filter, 0)
            });
        }
        let normalised = |layout: Layout| Fetch::of(layout, filter, CU_TRSF_NORMALIZED_COORDINATES);
        all.extend(LARGE.map(|layout: Layout| normalised(layout).addressed([0; 3])));
        all.push(normalised(VOLUME).addressed([2, 3, 0]));
        // These fetches are meant for another geometry, and work all the same.
        all.extend(
            [
                ("1d", Array, PLANE.2),
                ("2d", Layers, VOLUME.2),
                ("a2d", Array, PLANE.2),
            ]
            .map(normalised),
        );
        for (format, channels) in FORMATS[..6].iter().copied().zip([4, 2, 4, 2, 2, 4]) {
            let mut fetch: Fetch = Fetch {
                format,
                channels,
                ..Fetch::of(VOLUME, filter, 0).addressed([3, 1, 1])
            };
            all.push(fetch);
            fetch.image.has_edges = true;
            all.extend(format.0.starts_with('f').then_some(fetch));
        }
    }
    for layout in &LAYOUTS[1..] {
        let fetch: Fetch = Fetch::of(
            *layout,
            CU_TR_FILTER_MODE_LINEAR,
            CU_TRSF_NORMALIZED_COORDINATES,
        );
        all.push(Fetch {
            is_by_index: true,
            ..fetch.addressed([3; 3])
        });
    }
    for (format, channels) in FORMATS.into_iter().zip([2, 4, 1, 4, 4, 1, 2, 4]) {
        let with = |layout: Layout, flags: u32| Fetch {
            format,
            channels,
            is_by_index: layout.1 == Linear,
            ..Fetch::of(layout, CU_TR_FILTER_MODE_POINT, flags).addressed([3; 3])
        };
        all.extend([
            with(ROW, 0),
            with(ROW, CU_TRSF_READ_AS_INTEGER),
            with(PLANE, CU_TRSF_READ_AS_INTEGER),
        ]);
    }
    all.into_iter().flat_map(Fetch::case).collect()
}

impl Fetch {
    /// Of single floats, clamped.
    fn of((geometry, storage, extent): Layout, filter: CUfilter_mode, flags: u32) -> Self {
        let modes: [CUaddress_mode; 3] = [CU_TR_ADDRESS_MODE_CLAMP; 3];
        Self {
            geometry,
            image: Image {
                storage,
                extent,
                modes,
                filter,
                flags,
                has_edges: false,
            },
            format: FORMATS[0],
            channels: 1,
            is_by_index: false,
            has_level: false,
        }
    }

    /// By their places in `MODES`.
    fn addressed(mut self, modes: [usize; 3]) -> Self {
        self.image.modes = modes.map(|mode: usize| MODES[mode].1);
        self
    }

    fn name(self) -> String {
        let Image {
            storage,
            extent: [width, height, depth],
            modes,
            filter,
            flags,
            has_edges,
        }: Image = self.image;
        let reads_integers: bool = flags & CU_TRSF_READ_AS_INTEGER != 0;
        let result: &str = match &self.format.0[..1] {
            "u" if reads_integers => "u32",
            "s" if reads_integers => "s32",
            _ => "f32",
        };
        let level: &str = if self.has_level { ".level" } else { "" };
        let coordinate: &str = if self.is_by_index { "s32" } else { "f32" };
        let mut modes: Vec<&str> = modes
            .map(|mode: CUaddress_mode| MODES[mode as usize].0)
            .into();
        modes.dedup();
        let mut name: String = format!(
            "tex{level}.{}.v4.{result}.{coordinate} {} {width}x{height}x{depth} of {}x{} {}",
            self.geometry,
            ["linear", "pitched", "array", "layers"][storage as usize],
            self.format.0,
            self.channels,
            modes.join("-"),
        );
        for (word, applies) in [
            (" filtered", filter == CU_TR_FILTER_MODE_LINEAR),
            (" normalised", flags & CU_TRSF_NORMALIZED_COORDINATES != 0),
            (" raw", reads_integers),
            (" edges", has_edges),
        ] {
            name += if applies { word } else { "" };
        }
        name
    }

    fn case(self) -> Option<Case> {
        let coordinates: &str = match self.geometry {
            "1d" => "%a",
            "2d" => "%a, %b",
            "3d" => "%a, %b, %c, %c",
            "a1d" => "%c, %a",
            _ => "%c, %a, %b, %b",
        };
        let level: &str = if self.has_level { ", %a" } else { "" };
        let forms: Forms = forms(self.name(), "D D D D <- noise32 noise32 noise32")
            .texture(Texels { format: self.format.1, channels: self.channels, image: Some(self.image) })
            .shaped(Shape::line(1, THREADS))
            .body(format!("ld.param.u64 %q0, [texture]; $OP {{%x, %y, %z, %w}}, [%q0, {{{coordinates}}}]{level};"));
        let mut random: Random = Random::default();
        let row = |_: u32| -> Row {
            [0, 1, 2, 2].map(|axis: usize| self.coordinate(axis, &mut random).into())
        };
        Some(Case {
            inputs: (0..THREADS).map(row).collect(),
            ..forms.cases().pop()?
        })
    }

    /// Mostly inside the texture, and often a hair from the edge of a texel or of a weight's step.
    fn coordinate(self, axis: usize, random: &mut Random) -> u32 {
        let length: i64 = self.image.extent[axis].max(1) as i64;
        let (least, span): (i64, i64) = random.pick(&[
            (0, length),
            (0, length),
            (-1, length + 2),
            (-2 * length, 5 * length),
        ]);
        let whole: i64 = least + (random.bits() % span as u64) as i64;
        if self.is_by_index || axis == 2 && self.geometry != "3d" {
            return whole as u32;
        } else if random.bits().is_multiple_of(16) {
            return random.pick(&FAR).to_bits();
        }
        let step: u64 = random.bits() % 512;
        let place: f32 = whole as f32 + random.pick(&[0, 256, step, step]) as f32 / 512.0;
        let is_normalised: bool = self.image.flags & CU_TRSF_NORMALIZED_COORDINATES != 0;
        let scaled: f32 = if is_normalised {
            place / length as f32
        } else {
            place
        };
        random
            .pick(&[scaled, scaled.next_down(), scaled.next_up()])
            .to_bits()
    }
}
