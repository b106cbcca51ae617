use crate::lanes::Mask;

/// A read-only register that tells a thread where it is. An axis is 0 for x to 2 for z.
#[derive(Clone, Copy)]
pub enum Special {
    ThreadIndex(usize),
    BlockSize(usize),
    BlockIndex(usize),
    GridSize(usize),
    Lane,
    Warp,
    /// A set of lanes, from the bit of the thread's own.
    LaneMask(fn(Mask) -> Mask),
    DynamicSharedBytes,
    /// Counts the block's instructions, so that a run can be repeated.
    Clock,
    /// The 32 bits from `shift` on of the address through which a cooperative grid meets.
    GridWorkspace {
        shift: u32,
    },
    Constant(u64),
}

impl Special {
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some((vector, axis)) = name.split_once('.') {
            let axis = ["x", "y", "z"].iter().position(|&name| name == axis)?;
            return match vector {
                "%tid" => Some(Self::ThreadIndex(axis)),
                "%ntid" => Some(Self::BlockSize(axis)),
                "%ctaid" => Some(Self::BlockIndex(axis)),
                "%nctaid" => Some(Self::GridSize(axis)),
                _ => None,
            };
        }
        Some(match name {
            "%laneid" => Self::Lane,
            "%warpid" => Self::Warp,
            "%lanemask_eq" => Self::LaneMask(|own| own),
            "%lanemask_lt" => Self::LaneMask(|own| own - 1),
            "%lanemask_le" => Self::LaneMask(|own| own | (own - 1)),
            "%lanemask_gt" => Self::LaneMask(|own| !(own | (own - 1))),
            "%lanemask_ge" => Self::LaneMask(|own| !(own - 1)),
            "%dynamic_smem_size" => Self::DynamicSharedBytes,
            "%clock" | "%clock64" | "%globaltimer" => Self::Clock,
            "%envreg1" => Self::GridWorkspace { shift: 32 },
            "%envreg2" => Self::GridWorkspace { shift: 0 },
            // One multiprocessor with room for 64 warps.
            "%smid" => Self::Constant(0),
            "%nsmid" => Self::Constant(1),
            "%nwarpid" => Self::Constant(64),
            _ => return None,
        })
    }
}
