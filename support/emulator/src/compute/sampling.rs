//! Which texels a fetch reads, and their weights, in the fixed point of NVIDIA's texture units.

use super::flush;
use crate::lanes::{LANES, Mask, Row, mask_of, vectorised};
use crate::memory::{AddressMode, Geometry, Texture};

/// The weights of a fetch's texels add up to this.
pub const WHOLE: u32 = 256;

/// Stands for the index of a texel of the border.
const OUTSIDE: u64 = u64::MAX;

/// One texel for each lane.
pub struct Texels {
    /// From the texture's address.
    pub offsets: Row,
    /// The other lanes have no texel in memory.
    pub inside: Mask,
}

impl Texels {
    #[inline(always)]
    pub fn by_index(texture: &Texture, [x, y, z]: [&Row; 3]) -> Self {
        let [width, height, depth]: [u32; 3] = texture.size;
        let bytes: u64 = texture.format.bytes().into();
        let mut offsets: Row = Row::from_fn(|lane: usize| u64::from(x[lane] as u32) * bytes);
        let mut inside: Mask = mask_of(|lane: usize| (x[lane] as u32) < width);
        if texture.geometry != Geometry::Linear {
            inside &=
                mask_of(|lane: usize| ((y[lane] as u32) < height) & ((z[lane] as u32) < depth));
            for lane in 0..LANES {
                let row: u64 =
                    u64::from(z[lane] as u32) * u64::from(height) + u64::from(y[lane] as u32);
                offsets[lane] = offsets[lane].wrapping_add(row.wrapping_mul(texture.pitch));
            }
        }
        Self { offsets, inside }
    }
}

vectorised! {
    pub fn nearest(texture: &Texture, coordinates: [&Row; 3]) -> Texels {
        let mut indices: [Row; 3] = unsampled(texture, coordinates);
        for (number, axis) in Axis::all(texture).enumerate() {
            let place = |lane: usize| axis.place(coordinates[number][lane]);
            indices[number] = Row::from_fn(|lane: usize| axis.texel(place(lane) >> 9));
        }
        Texels::by_index(texture, indices.each_ref())
    }
}

/// The texels on either side of each lane's place, along each axis.
pub struct Surroundings {
    sides: [[Row; 3]; 2],
    /// The weight of the second side.
    fractions: [Row; 3],
    /// 2, 4 or 8.
    pub corners: usize,
}

vectorised! {
    pub fn surroundings(texture: &Texture, coordinates: [&Row; 3]) -> Surroundings {
        let mut all: Surroundings = Surroundings {
            sides: [unsampled(texture, coordinates); 2],
            fractions: [Row::default(); 3],
            corners: 1,
        };
        for (number, axis) in Axis::all(texture).enumerate() {
            all.corners *= 2;
            for (lane, &coordinate) in coordinates[number].iter().enumerate() {
                // Rounded to 256ths, and counted from the first texel's centre.
                let mut place: i64 = ((axis.place(coordinate) + 1) >> 1) - 128;
                if axis.mode == AddressMode::Clamp {
                    place = place.clamp(0, (axis.length - 1) << 8);
                }
                all.sides[0][number][lane] = axis.texel(place >> 8);
                all.sides[1][number][lane] = axis.texel((place >> 8) + 1);
                all.fractions[number][lane] = place as u64 & 0xFF;
            }
        }
        all
    }
}

/// One of the texels around each lane's place.
pub struct Corner {
    pub texels: Texels,
    pub weights: Row,
    /// The lanes for which it takes part. The others lie squarely on the first side.
    pub users: Mask,
}

vectorised! {
    /// Each bit of `number` picks a side, the lowest along x.
    pub fn corner(texture: &Texture, around: &Surroundings, number: usize) -> Corner {
        let sides: [usize; 3] = [number & 1, number >> 1 & 1, number >> 2];
        let weight = |lane: usize| {
            // The whole is split along z, x and y, and rounded each time.
            let split = |weight: u64, axis: usize, half: u64| {
                let second: u64 = (weight * around.fractions[axis][lane] + half) >> 8;
                if sides[axis] == 1 { second } else { weight - second }
            };
            split(split(split(WHOLE.into(), 2, 128), 0, 128), 1, 127 + sides[0] as u64)
        };
        let indices: [&Row; 3] = [0, 1, 2].map(|axis: usize| &around.sides[sides[axis]][axis]);
        let is_near = |lane: usize, axis: usize| around.fractions[axis][lane] >= sides[axis] as u64;
        Corner {
            texels: Texels::by_index(texture, indices),
            weights: Row::from_fn(weight),
            users: mask_of(|lane: usize| is_near(lane, 0) & is_near(lane, 1) & is_near(lane, 2)),
        }
    }
}

/// The indices along axes that are not sampled: a layer is a whole number, and stops at the last.
#[inline(always)]
fn unsampled(texture: &Texture, [.., layers]: [&Row; 3]) -> [Row; 3] {
    let layer = |lane: usize| (layers[lane] as u32).min(texture.size[2] - 1).into();
    [Row::default(), Row::default(), Row::from_fn(layer)]
}

#[derive(Clone, Copy)]
struct Axis {
    length: i64,
    mode: AddressMode,
    /// How many bits of a normalised coordinate's fraction count.
    precision: Option<u32>,
}

impl Axis {
    /// Those along which the texture is sampled.
    #[inline(always)]
    fn all(texture: &Texture) -> impl Iterator<Item = Self> {
        let [width, height, depth]: [u32; 3] = texture.size;
        let (count, along_z): (usize, u32) = match (texture.geometry, depth) {
            (Geometry::LayeredLine, _) => (1, 21),
            (Geometry::Volume, ..=2304) => (3, 21),
            (Geometry::Volume, 2305..=16_384) => (3, 22),
            (Geometry::Volume, _) => (3, 23),
            _ => (2, 21),
        };
        let in_plane: u32 = along_z.max(match width.max(height) {
            ..=8192 => 21,
            8193..=65_536 => 22,
            _ => 23,
        });
        let is_normalised: bool = texture.sampling.normalises_coordinates;
        (0..count).map(move |number: usize| Self {
            length: texture.size[number].into(),
            mode: match texture.sampling.modes[number] {
                AddressMode::Wrap | AddressMode::Mirror if !is_normalised => AddressMode::Clamp,
                mode => mode,
            },
            precision: is_normalised.then_some([in_plane, in_plane, along_z][number]),
        })
    }

    /// In 512ths of a texel, rounded down. A NaN is 0.
    #[inline(always)]
    fn place(self, coordinate: u64) -> i64 {
        // From here on every float is even, so that it wraps and mirrors to 0.
        const FAR: f32 = (1 << 24) as f32;
        let coordinate: f32 = f32::from_bits(flush(coordinate as u32)).clamp(-FAR, FAR);
        let fixed = |bits: u32| (coordinate * (1 << bits) as f32).floor() as i64;
        let Some(bits) = self.precision else {
            return fixed(9);
        };
        let two: i64 = 2 << bits;
        let near: i64 = match self.mode {
            AddressMode::Wrap | AddressMode::Mirror => fixed(bits) & (two - 1),
            AddressMode::Clamp | AddressMode::Border => fixed(bits).clamp(-two, two),
        };
        (near * self.length) >> (bits - 9)
    }

    /// Where coordinates wrap or mirror, `index` lies between -1 and twice the length.
    #[inline(always)]
    fn texel(self, index: i64) -> u64 {
        let length: i64 = self.length;
        let less = |index: i64, period: i64| {
            if index >= period {
                index - period
            } else {
                index
            }
        };
        (match self.mode {
            AddressMode::Wrap if index < 0 => length - 1,
            AddressMode::Wrap => less(less(index, length), length),
            AddressMode::Mirror => index.min(2 * length - 1 - index).max(0),
            AddressMode::Clamp => index.clamp(0, length - 1),
            AddressMode::Border if (0..length).contains(&index) => index,
            AddressMode::Border => return OUTSIDE,
        }) as u64
    }
}
