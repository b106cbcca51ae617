//! The runtime describes a texel by its channels' bits, where the driver has a format.

use warpwise_driver::internal::Failure;

use crate::error::{Error, INVALID_CHANNELS, INVALID_FILTER, INVALID_NORMALISING, Result};

/// A `cudaChannelFormatDesc`: the bits of each channel, and whether they are signed, unsigned or floats.
pub type Channels = [u32; 5];

const SIGNED: u32 = 0;
const UNSIGNED: u32 = 1;
const FLOAT: u32 = 2;
/// After this come the packed and compressed kinds.
const NONE: u32 = 3;

/// The number of each of the driver's formats, with its bits and its kind.
const FORMATS: [[u32; 3]; 8] = [
    [0x01, 8, UNSIGNED],
    [0x02, 16, UNSIGNED],
    [0x03, 32, UNSIGNED],
    [0x08, 8, SIGNED],
    [0x09, 16, SIGNED],
    [0x0A, 32, SIGNED],
    [0x10, 16, FLOAT],
    [0x20, 32, FLOAT],
];

pub fn channels_of(format: u32, count: u32) -> Channels {
    let found: Option<[u32; 3]> = FORMATS.into_iter().find(|one: &[u32; 3]| one[0] == format);
    let [_, bits, kind]: [u32; 3] = found.unwrap_or([format, 0, NONE]);
    let [x, y, z, w]: [u32; 4] =
        [0, 1, 2, 3].map(|channel: u32| if channel < count { bits } else { 0 });
    [x, y, z, w, kind]
}

/// The driver's format, and the number of channels.
pub fn format_of(texel: Channels) -> Result<(u32, u32)> {
    if texel[4] > NONE {
        return Err(Failure::not_emulated("packed, compressed or video texels").into());
    }
    let reason: &str =
        "a texel has 1, 2 or 4 equal channels: integers of 8, 16 or 32 bits, or floats of 16 or 32";
    (FORMATS.into_iter())
        .flat_map(|[format, ..]: [u32; 3]| [(format, 1), (format, 2), (format, 4)])
        .find(|&(format, count): &(u32, u32)| channels_of(format, count) == texel)
        .ok_or_else(|| Error::new(INVALID_CHANNELS, reason))
}

/// The runtime refuses settings that the driver would let pass.
pub fn require_readable(
    [bits, .., kind]: Channels,
    is_filtered: bool,
    is_normalised: bool,
) -> Result {
    let can_be_normalised: bool = kind != FLOAT && bits < 32;
    if is_filtered && kind != FLOAT && !(is_normalised && can_be_normalised) {
        Err(Error::new(
            INVALID_FILTER,
            "only texels that are read as floats can be filtered",
        ))
    } else if is_normalised && !can_be_normalised {
        Err(Error::new(
            INVALID_NORMALISING,
            "only integers of 8 or 16 bits can be read as normalised floats",
        ))
    } else {
        Ok(())
    }
}
