//! What a texture object is made of.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelKind {
    F32,
    I32,
    U32,
    F16,
    I16,
    U16,
    I8,
    U8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexelFormat {
    pub kind: TexelKind,
    /// 1, 2 or 4.
    pub channels: u32,
}

/// How a texture's texels are arranged, or how a fetch takes them to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// Linear memory, which is fetched from by index.
    Linear,
    Line,
    Plane,
    Volume,
    LayeredLine,
    LayeredPlane,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AddressMode {
    /// As `Clamp`, unless coordinates are normalised. So is `Mirror`.
    #[default]
    Wrap,
    Clamp,
    Mirror,
    Border,
}

/// A fetch by integer coordinates heeds only `normalises_values`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    pub modes: [AddressMode; 3],
    /// Whether a fetch blends the texels around its place, or takes the nearest.
    pub is_filtered: bool,
    /// Whether coordinates go from 0 to 1.
    pub normalises_coordinates: bool,
    /// Whether 8- and 16-bit integers read as floats, the greatest as 1.
    pub normalises_values: bool,
    /// The bits of floats, or of integers where a fetch gives those.
    pub border: [u32; 4],
}

#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub address: u64,
    pub format: TexelFormat,
    pub geometry: Geometry,
    /// Texels in a row, rows in a slice or layer, and how many of those there are.
    pub size: [u32; 3],
    /// The bytes from one row to the next.
    pub pitch: u64,
    pub sampling: Sampling,
}

impl TexelKind {
    pub fn bytes(self) -> u32 {
        match self {
            Self::F32 | Self::I32 | Self::U32 => 4,
            Self::F16 | Self::I16 | Self::U16 => 2,
            Self::I8 | Self::U8 => 1,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F16)
    }
}

impl TexelFormat {
    pub fn bytes(self) -> u32 {
        self.kind.bytes() * self.channels
    }
}

impl Geometry {
    /// Whether a fetch for `self` can read a texture of `other`. To the hardware a line is a plane
    /// of one row, and a plane is one layer.
    pub(crate) fn reads(self, other: Self) -> bool {
        let is_flat = |one: Self| matches!(one, Self::Line | Self::Plane | Self::LayeredPlane);
        self == other || is_flat(self) && is_flat(other)
    }
}

impl Texture {
    /// As many texels as fit in `bytes`.
    pub fn linear(address: u64, bytes: u64, format: TexelFormat) -> Self {
        let texels: u64 = bytes.checked_div(format.bytes().into()).unwrap_or(0);
        Self {
            address,
            format,
            geometry: Geometry::Linear,
            size: [texels.min(i32::MAX as u64) as u32, 1, 1],
            pitch: 0,
            sampling: Sampling::default(),
        }
    }

    /// From the start of its first texel to the end of its last.
    pub fn bytes(&self) -> u64 {
        let [width, height, depth]: [u64; 3] = self.size.map(u64::from);
        let last_row: u64 = (height * depth).saturating_sub(1);
        (last_row.saturating_mul(self.pitch)).saturating_add(width * u64::from(self.format.bytes()))
    }

    /// Only such a texture can be filtered.
    #[inline]
    pub fn gives_floats(&self) -> bool {
        let kind: TexelKind = self.format.kind;
        kind.is_float() || self.sampling.normalises_values && kind.bytes() < 4
    }

    pub(crate) fn is_well_formed(&self) -> bool {
        matches!(self.format.channels, 1 | 2 | 4)
            && (self.address | self.pitch).is_multiple_of(self.format.bytes().into())
            && (self.geometry == Geometry::Linear || !self.size.contains(&0))
            && (self.geometry == Geometry::Linear
                || !self.sampling.is_filtered
                || self.gives_floats())
    }
}
