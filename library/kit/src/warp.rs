//! Passing values between the lanes of a warp, which `cuda_std` has no functions for.

use core::marker::PhantomData;

use bytemuck::Pod;
use cuda_std::gpu_only;

use crate::place::me;
use crate::proof;

/// The threads in a warp.
pub const LANES: usize = 32;

/// This thread's warp, for shuffles and votes.
///
/// It is a parameter of the kernel, for which the host passes nothing. A launch whose blocks are not
/// whole warps is refused, and the build proves that all 32 lanes make each call together.
///
/// A value is any plain data of 32 or 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Warp<'a> {
    members: u32,
    launch: PhantomData<&'a ()>,
}

/// Defines a shuffle of `word` with the PTX `mode`. `bound` is the last lane that it may come from.
macro_rules! shuffles {
    ($($name:ident = $mode:literal, $bound:literal;)*) => {$(
        #[gpu_only]
        #[inline(always)]
        unsafe fn $name(word: u32, operand: u32, members: u32) -> u32 {
            let received: u32;
            // SAFETY: every lane in the mask is here, as the caller promised.
            unsafe {
                core::arch::asm!(
                    concat!("shfl.sync.", $mode, ".b32 {}, {}, {}, ", $bound, ", {};"),
                    out(reg32) received,
                    in(reg32) word,
                    in(reg32) operand,
                    in(reg32) members,
                    options(nostack, nomem),
                );
            }
            received
        }
    )*};
}

shuffles! {
    from_lane = "idx", 31;
    from_below = "up", 0;
    from_above = "down", 31;
    from_partner = "bfly", 31;
}

/// Defines a function that runs one instruction, which all lanes of `members` must run together.
macro_rules! polls {
    ($($name:ident($type:ty, $register:ident) = $ptx:literal;)*) => {$(
        #[gpu_only]
        #[inline(always)]
        unsafe fn $name(value: $type, members: u32) -> u32 {
            let lanes: u32;
            // SAFETY: every lane in the mask is here, as the caller promised.
            unsafe {
                core::arch::asm!(
                    $ptx,
                    out(reg32) lanes,
                    in($register) value,
                    in(reg32) members,
                    options(nostack, nomem),
                );
            }
            lanes
        }
    )*};
}

polls! {
    nonzero(u32, reg32) =
        "{{ .reg .pred vote; setp.ne.u32 vote, {1}, 0; vote.sync.ballot.b32 {0}, vote, {2}; }}";
    equal_32(u32, reg32) = "match.any.sync.b32 {}, {}, {};";
    equal_64(u64, reg64) = "match.any.sync.b64 {}, {}, {};";
}

impl Warp<'_> {
    /// The lanes whose bits are set, as in the first argument of C's `__shfl_sync`. It is for a
    /// kernel on `cuda_std`'s `#[kernel]`, which has no `Warp` parameter and no proof.
    ///
    /// # Safety
    /// Exactly these lanes make each call together, and none asks for the value of any other.
    /// In a kernel on the kit's `#[kernel]` they are all 32, and the block is whole warps.
    #[inline(always)]
    pub unsafe fn of_lanes(members: u32) -> Self {
        Self {
            members,
            launch: PhantomData,
        }
    }

    /// This thread's number within its warp, from 0 to 31.
    #[inline(always)]
    pub fn lane(self) -> usize {
        me() % LANES
    }

    /// The warp's number within its block. A shuffle may stand under a condition on this.
    #[inline(always)]
    pub fn index(self) -> usize {
        // SAFETY: a warp is 32 threads in a row, from a multiple of 32.
        unsafe { proof::one_per_warp((me() / LANES) as u32) as usize }
    }

    /// The `value` of lane `lane % 32`: C's `__shfl_sync`.
    #[inline(always)]
    pub fn shuffle<T: Pod>(self, value: T, lane: usize) -> T {
        self.pass(value, lane, from_lane)
    }

    /// The `value` of lane 0. A shuffle may stand under a condition on this.
    #[inline(always)]
    pub fn broadcast<T: Pod>(self, value: T) -> T {
        /// # Safety
        /// As for `from_lane`, and all lanes name the same one.
        #[inline(always)]
        unsafe fn from_one_lane(word: u32, lane: u32, members: u32) -> u32 {
            // SAFETY: the caller's promise.
            unsafe { proof::one_per_warp(from_lane(word, lane, members)) }
        }
        self.pass(value, 0, from_one_lane)
    }

    /// The `value` of the lane `distance % 32` below, or this lane's own where there is none:
    /// C's `__shfl_up_sync`.
    #[inline(always)]
    pub fn shuffle_up<T: Pod>(self, value: T, distance: usize) -> T {
        self.pass(value, distance, from_below)
    }

    /// The `value` of the lane `distance % 32` above, or this lane's own where there is none:
    /// C's `__shfl_down_sync`.
    #[inline(always)]
    pub fn shuffle_down<T: Pod>(self, value: T, distance: usize) -> T {
        self.pass(value, distance, from_above)
    }

    /// The `value` of lane `self.lane() ^ (bits % 32)`: C's `__shfl_xor_sync`.
    #[inline(always)]
    pub fn shuffle_xor<T: Pod>(self, value: T, bits: usize) -> T {
        self.pass(value, bits, from_partner)
    }

    /// One bit a lane, set where that lane's `vote` is true: C's `__ballot_sync`.
    #[inline(always)]
    pub fn ballot(self, vote: bool) -> u32 {
        // SAFETY: the lanes are all here, and all get the same answer.
        unsafe { proof::one_per_warp(nonzero(vote.into(), self.together())) }
    }

    /// Whether any lane's `vote` is true: C's `__any_sync`.
    #[inline(always)]
    pub fn any(self, vote: bool) -> bool {
        self.ballot(vote) != 0
    }

    /// Whether every lane's `vote` is true: C's `__all_sync`.
    #[inline(always)]
    pub fn all(self, vote: bool) -> bool {
        self.ballot(vote) == self.members
    }

    /// One bit a lane, set where that lane's `value` has the same bits as this lane's:
    /// C's `__match_any_sync`.
    #[inline(always)]
    pub fn match_any<T: Pod>(self, value: T) -> u32 {
        // SAFETY: the lanes are all here.
        unsafe {
            match width_of::<T>() {
                32 => equal_32(bytemuck::cast(value), self.together()),
                _ => equal_64(bytemuck::cast(value), self.together()),
            }
        }
    }

    /// Whether all lanes have the same bits in `value`: C's `__match_all_sync` and `__uni_sync`.
    #[inline(always)]
    pub fn match_all<T: Pod>(self, value: T) -> bool {
        let is_alike: bool = self.match_any(value) == self.members;
        // SAFETY: if one lane matches all the others, each does.
        unsafe { proof::one_per_warp(is_alike.into()) != 0 }
    }

    /// The instruction moves 32 bits, so a wider value goes in halves.
    #[inline(always)]
    fn pass<T: Pod>(self, value: T, operand: usize, how: unsafe fn(u32, u32, u32) -> u32) -> T {
        let members: u32 = self.together();
        // SAFETY: the lanes are all here.
        let word = |word: u32| unsafe { how(word, operand as u32, members) };
        match width_of::<T>() {
            32 => bytemuck::cast(word(bytemuck::cast(value))),
            _ => {
                let [low, high]: [u32; 2] = bytemuck::cast(value);
                bytemuck::cast([word(low), word(high)])
            }
        }
    }

    /// The mask for an instruction that the whole warp must reach.
    #[inline(always)]
    fn together(self) -> u32 {
        proof::whole_warp();
        self.members
    }
}

const fn width_of<T>() -> usize {
    const {
        let is_word: bool = matches!(size_of::<T>(), 4 | 8);
        assert!(
            is_word,
            "a shuffle or a match takes 32 or 64 bits: pass a larger struct field by field"
        );
    };
    8 * size_of::<T>()
}

/// [`Warp::shuffle_down`], for a kernel that has no `Warp`.
///
/// # Safety
/// All 32 lanes of the warp make this call together.
#[inline(always)]
pub unsafe fn shuffle_down(value: f32, distance: usize) -> f32 {
    // SAFETY: the caller's promise.
    f32::from_bits(unsafe { from_above(value.to_bits(), distance as u32, u32::MAX) })
}

/// [`Warp::ballot`], for a kernel that has no `Warp`.
///
/// # Safety
/// All 32 lanes of the warp make this call together.
#[inline(always)]
pub unsafe fn ballot(vote: bool) -> u32 {
    // SAFETY: the caller's promise.
    unsafe { nonzero(vote.into(), u32::MAX) }
}
