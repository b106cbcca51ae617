use core::hint::assert_unchecked;
use core::ops::AddAssign;
use core::{array, iter};

use cuda_std::thread;

/// This thread's place in a 1-D grid: `blockIdx.x * blockDim.x + threadIdx.x`, in 64 bits.
#[inline(always)]
pub fn global_id() -> usize {
    thread::block_idx_x() as usize * thread::block_dim_x() as usize
        + thread::thread_idx_x() as usize
}

/// This thread's share of `0..len` when a whole 1-D grid steps through it together.
#[inline(always)]
pub fn grid_stride(len: usize) -> impl Iterator<Item = usize> {
    stride(global_id(), grid_threads(), len)
}

#[inline(always)]
pub fn grid_threads() -> usize {
    thread::grid_dim_x() as usize * thread::block_dim_x() as usize
}

/// This thread's share of `0..len` when one 1-D block steps through it together.
#[inline(always)]
pub fn block_stride(len: usize) -> impl Iterator<Item = usize> {
    let threads = thread::block_dim_x() as usize;
    stride(thread::thread_idx_x() as usize, threads, len)
}

/// `(next..end).step_by(step)`, without the 64-bit division by which that counts its steps.
#[inline(always)]
pub fn stride<T: Copy + Ord + AddAssign>(mut next: T, step: T, end: T) -> impl Iterator<Item = T> {
    iter::from_fn(move || {
        let index: T = next;
        next += step;
        (index < end).then_some(index)
    })
}

/// `N` equally long parts from the front of `items`, which leave fewer than `N` over. A thread that
/// takes one item from each has `N` loads on their way at once, none of them behind a test.
#[inline(always)]
pub fn equal_parts<T, const N: usize>(items: &[T]) -> [&[T]; N] {
    let len = items.len() / N;
    // SAFETY: `(part + 1) * len` is at most `N * len`, and that at most `items.len()`.
    array::from_fn(|part| unsafe { items.get_unchecked(part * len..).get_unchecked(..len) })
}

/// `n / 2`, `n / 4` and so on, down to 1.
#[inline(always)]
pub fn halvings(n: usize) -> impl Iterator<Item = usize> {
    // A GPU computes in 32 bits. In two words, the high one vanishes wherever `n` is known to be small.
    let (mut high, mut low): (u32, u32) = ((n as u64 >> 32) as u32, n as u32);
    iter::from_fn(move || {
        (high, low) = (high >> 1, high << 31 | low >> 1);
        let half: usize = (u64::from(high) << 32 | u64::from(low)) as usize;
        // SAFETY: halving makes nothing larger.
        unsafe { assert_unchecked(half <= n) };
        (half > 0).then_some(half)
    })
}

/// 1, 2, 4 and so on, for as long as that is below `n`.
///
/// # Panics
/// If `n` is above 2³¹.
#[inline(always)]
pub fn doublings(n: usize) -> impl Iterator<Item = usize> {
    assert!(n <= 1 << 31, "`doublings` goes up to 2^31, not to {n}");
    let mut next: u32 = 1;
    iter::from_fn(move || {
        let power: u32 = next;
        (power < n as u32).then(|| {
            // SAFETY: it started at 1, and is below `n`.
            unsafe { assert_unchecked(power as i32 > 0) };
            next *= 2;
            power as usize
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stride_agrees_with_step_by() {
        for (start, step, end) in [(0_usize, 1, 0), (3, 4, 3), (3, 4, 4), (1, 32, 100)] {
            assert!(stride(start, step, end).eq((start..end).step_by(step)));
        }
    }

    #[test]
    fn equal_parts_leave_the_odd_ones_over() {
        assert_eq!(equal_parts(&[1, 2, 3, 4, 5]), [[1, 2], [3, 4]]);
        assert_eq!(equal_parts(&[1]), [[0; 0]; 2]);
    }

    #[test]
    fn halvings_end_at_one() {
        assert!(halvings(8).eq([4, 2, 1]));
        assert_eq!(halvings(1).count(), 0);
        assert!(
            halvings(5 << 31)
                .take(4)
                .eq([5 << 30, 5 << 29, 5 << 28, 5 << 27])
        );
    }

    #[test]
    fn doublings_stay_below_their_end() {
        assert!(doublings(8).eq([1, 2, 4]) && doublings(9).eq([1, 2, 4, 8]));
        assert_eq!([0, 1, 1 << 31].map(|n| doublings(n).count()), [0, 0, 31]);
    }
}
