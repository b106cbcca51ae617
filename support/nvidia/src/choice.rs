use std::str::FromStr;

/// What `--device` and `WARPWISE_DEVICE` can say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceChoice {
    /// GPU 0 if there is one, and else the emulator.
    Auto,
    Emulator,
    Gpu(u32),
}

impl FromStr for DeviceChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "emulator" => Ok(Self::Emulator),
            number => number
                .parse()
                .map(Self::Gpu)
                .or(Err("expected auto, emulator or a GPU's number")),
        }
    }
}
