//! Adding two long binary numbers. Each bit needs the carry from the bit below, so this looks as
//! if it could only be done in order.
//!
//! - `ripple`: in order, by one thread.
//! - `lookahead`: four threads find the carries of four bits at once, group after group.
//! - `scan`: all carries at once, in as many rounds as the length has binary digits.
//!
//! A number is one byte a bit, the lowest first. `sum` has one bit more than `a` and `b`.

use warpwise_kit::prelude::*;

pub const GROUP: usize = 4;

/// A pair of bits sends up a carry of 0 (both are 0), of 1 (both are 1), or whatever it is given.
const PASSES_ON: u8 = 2;

fn effect(a: u8, b: u8) -> u8 {
    if a == b { a } else { PASSES_ON }
}

/// One thread, which may therefore have all of `sum` to itself.
#[kernel(same_len(a, b))]
pub fn adder_ripple(a: &[u8], b: &[u8], carry_in: u32, sum: &mut [u8]) {
    // Checking the length once spares the loop a check for each bit.
    assert!(sum.len() > a.len());
    let mut carry: u32 = carry_in;
    for i in 0..a.len() {
        let total: u32 = u32::from(a[i]) + u32::from(b[i]) + carry;
        sum[i] = total as u8 & 1;
        carry = total >> 1;
    }
    sum[a.len()] = carry as u8;
}

/// A carry is decided by the nearest bit below that does not merely pass one on.
fn carry_into(bit: usize, effects: &[u8], mut carry: u8) -> u8 {
    for (below, &effect) in effects.iter().enumerate() {
        if below < bit && effect != PASSES_ON {
            carry = effect;
        }
    }
    carry
}

#[kernel(one_block, block = GROUP, same_len(a, b))]
pub fn adder_lookahead(
    a: &[u8],
    b: &[u8],
    carry_in: u32,
    sum: GridStride<u8>,
    effects: Shared<[u8; GROUP]>,
) {
    let groups: usize = sum.len().div_ceil(GROUP);
    // A thread has one pair of bits in each group, and the bit of the sum in the same place.
    let mut pairs = block_stride(a.len()).map(|i: usize| (a[i], b[i]));
    let mut own_bits = sum.own();
    let mut effects: Reusable<[u8; GROUP]> = effects.reusable();
    let mut group_carry: u8 = carry_in as u8;
    for _ in 0..groups {
        // The sum's top bit is only a carry.
        let (a, b): (u8, u8) = pairs.next().unwrap_or((0, 0));
        let effects: Filled<u8> = sync(effects.reuse()).fill_own(effect(a, b));
        let effects: &[u8] = sync(effects);

        if let Some((_, bit)) = own_bits.next() {
            *bit = a ^ b ^ carry_into(me(), effects, group_carry);
        }
        group_carry = carry_into(GROUP, effects, group_carry);
    }
}

/// The scan's three kernels each take a thread for every bit of the sum. This one notes what
/// comes into each bit from the one just below.
#[kernel(same_len(a, b))]
pub fn adder_scan_start(a: &[u8], b: &[u8], carry_in: u32, carries: PerThread<u8>) {
    if let Some(carry) = carries.own() {
        *carry = match global_id() {
            0 => carry_in as u8,
            i => effect(a[i - 1], b[i - 1]),
        };
    }
}

/// Whoever is still undecided asks the bit `distance` below, which has looked as far again. So
/// the distance can double with each round.
#[kernel(same_len(carries, next))]
pub fn adder_scan_round(carries: &[u8], distance: usize, next: PerThread<u8>) {
    let i: usize = global_id();
    if let Some(next) = next.own() {
        // Bit 0 is decided, so whoever has seen it is too: `i - distance` cannot be negative.
        *next = match carries[i] {
            PASSES_ON => carries[i - distance],
            carry => carry,
        };
    }
}

#[kernel(same_len(a, b), same_len(carries, sum))]
pub fn adder_scan_finish(a: &[u8], b: &[u8], carries: &[u8], sum: PerThread<u8>) {
    let i: usize = global_id();
    if let Some(bit) = sum.own() {
        let own: u8 = if i < a.len() { a[i] ^ b[i] } else { 0 };
        *bit = own ^ carries[i];
    }
}
