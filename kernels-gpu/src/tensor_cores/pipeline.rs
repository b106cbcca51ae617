//! The instructions that carry halves to the tensor cores of sm_80. They move chunks of 16 bytes,
//! and name shared memory by an address of 32 bits.

use cuda_std::gpu_only;

use super::fragments::Half;
use crate::wide::Input;

/// The halves in a chunk.
pub const CHUNK: usize = 8;

/// Where the block's dynamic shared memory starts.
#[gpu_only]
#[inline(always)]
pub fn shared_start() -> u32 {
    let address: u64;
    // SAFETY: it converts an address, and reads nothing.
    unsafe {
        core::arch::asm!(
            "cvta.to.shared.u64 {}, {};",
            out(reg64) address, in(reg64) cuda_std::shared::dynamic_shared_mem::<u8>().addr(),
            options(pure, nomem, nostack),
        );
    }
    address as u32
}

/// Starts to copy the chunk at `(x, y)` to shared memory, and goes on without it. Beyond the edges
/// it reads no bytes, and zeros arrive.
///
/// # Safety
/// `from` is aligned, `x` divides by 8 and `to` by 16. Nobody reaches `to` until this thread has
/// waited for the copy.
#[gpu_only]
#[inline(always)]
pub(super) unsafe fn start_copy(to: u32, from: Input<Half>, x: u32, y: u32) {
    // SAFETY: aligned rows are whole chunks, and the caller vouches for the rest.
    unsafe {
        // Written in Rust, this test would come out as several instructions more.
        core::arch::asm!(
            "{{ .reg .pred inside; .reg .b32 bytes;",
            "setp.lt.u32 inside, {x}, {width};",
            "setp.lt.and.u32 inside, {y}, {height}, inside;",
            "selp.b32 bytes, 16, 0, inside;",
            "cp.async.cg.shared.global [{to}], [{from}], 16, bytes; }}",
            x = in(reg32) x, width = in(reg32) from.matrix.width(),
            y = in(reg32) y, height = in(reg32) from.matrix.height(),
            to = in(reg32) to, from = in(reg64) from.address(x, y),
            options(nostack),
        );
    }
}

/// Makes one batch of the copies that this thread has started since the last.
#[gpu_only]
#[inline(always)]
pub fn end_batch() {
    // SAFETY: it only counts.
    unsafe { core::arch::asm!("cp.async.commit_group;", options(nostack)) };
}

/// Waits for all of this thread's batches but the `LATEST`.
#[gpu_only]
#[inline(always)]
pub fn wait_for_all_but<const LATEST: usize>() {
    // SAFETY: it only waits.
    unsafe { core::arch::asm!("cp.async.wait_group {};", const LATEST, options(nostack)) };
}

/// # Safety
/// `to` divides by 16, and no other thread reaches it between the barriers on either side.
#[gpu_only]
#[inline(always)]
pub unsafe fn write_chunk(to: u32, chunk: [Half; CHUNK]) {
    let pairs: [u32; 4] = bytemuck::cast(chunk);
    // SAFETY: the caller's promise.
    unsafe {
        core::arch::asm!(
            "st.shared.v4.b32 [{}], {{{}, {}, {}, {}}};",
            in(reg32) to,
            in(reg32) pairs[0], in(reg32) pairs[1], in(reg32) pairs[2], in(reg32) pairs[3],
            options(nostack),
        );
    }
}

/// Reads four squares of 8 by 8 halves. Each lane names one row, and gets its pair of each square:
/// across it, or down it if it is `TURNED`.
///
/// # Safety
/// All 32 lanes make this call together, and each `row` is a chunk that may be read.
#[gpu_only]
#[inline(always)]
pub unsafe fn read_squares<const TURNED: bool>(row: u32) -> [u32; 4] {
    let mut pairs: [u32; 4] = [0; 4];
    macro_rules! ldmatrix {
        ($turn:literal) => {
            core::arch::asm!(
                concat!("ldmatrix.sync.aligned.m8n8.x4", $turn, ".shared.b16 {{{}, {}, {}, {}}}, [{}];"),
                out(reg32) pairs[0], out(reg32) pairs[1], out(reg32) pairs[2], out(reg32) pairs[3],
                in(reg32) row,
                options(nostack),
            )
        };
    }
    // SAFETY: the caller's promise.
    unsafe {
        if TURNED {
            ldmatrix!(".trans")
        } else {
            ldmatrix!("")
        }
    };
    pairs
}

/// As `mma`, with 16 terms for each sum. The second half of each fragment holds the later 8.
///
/// # Safety
/// All 32 lanes make this call together.
#[gpu_only]
#[inline(always)]
pub unsafe fn mma_16(sums: &mut [f32; 4], of_a: [u32; 4], of_b: [u32; 2]) {
    // SAFETY: the caller's promise.
    unsafe {
        core::arch::asm!(
            "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 \
             {{{0}, {1}, {2}, {3}}}, {{{4}, {5}, {6}, {7}}}, {{{8}, {9}}}, {{{0}, {1}, {2}, {3}}};",
            inout(reg32) sums[0], inout(reg32) sums[1], inout(reg32) sums[2], inout(reg32) sums[3],
            in(reg32) of_a[0], in(reg32) of_a[1], in(reg32) of_a[2], in(reg32) of_a[3],
            in(reg32) of_b[0], in(reg32) of_b[1],
            options(nomem, nostack),
        );
    }
}
