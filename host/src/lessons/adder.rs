use std::mem;

use kernels_gpu::adder::*;
use num_bigint::BigUint;
use rand::RngExt;

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "adder",
    summary: "adding long binary numbers, which only seems to need doing in order",
    variants: &[
        Variant::new("ripple", "one thread carries from bit to bit"),
        Variant::new("lookahead", "four bits at once, group after group"),
        Variant::new("scan", "all carries at once, by a parallel prefix"),
    ],
    knobs: &[Knob::Size("bits", 1..=10_000_000), Knob::Block, Knob::Seed],
    workloads: &[Workload::Size(1_000_000)],
    run,
};

type Bits = DeviceBuffer<u8>;

fn run(lab: &Lab) -> Result<()> {
    let longest = lab.settings.size().unwrap_or(lab.sized(100_000, 2000));
    let lengths = if lab.settings.size.is_some() {
        &[longest][..]
    } else {
        &[4, 32, longest]
    };
    let mut random = lab.settings.random();
    for &n in lengths {
        let [a, b] = [(); 2].map(|()| {
            (0..n)
                .map(|_| random.random_range(0..2))
                .collect::<Vec<u8>>()
        });
        compare(lab, "random", &a, &b, 1)?;
    }
    // The carry must travel the whole way.
    let one: Vec<_> = (0..longest).map(|bit| u8::from(bit == 0)).collect();
    compare(lab, "all-ones", &vec![1; longest], &one, 0)
}

fn compare(lab: &Lab, case: &str, a: &[u8], b: &[u8], carry: u32) -> Result<()> {
    let number = |bits: &[u8]| BigUint::from_radix_le(bits, 2).unwrap_or_default();
    let (n, total) = (a.len(), number(a) + number(b) + carry);
    let expected: Vec<_> = (0..=n as u64).map(|bit| u8::from(total.bit(bit))).collect();
    let shown = match n {
        ..=32 => format!("{} + {} + {carry} = {total}", number(a), number(b)),
        _ => format!("all {} bits right", grouped(n + 1)),
    };

    let (a, b) = (Bits::from_slice(a)?, Bits::from_slice(b)?);
    lab.compare(case, n, |trial| {
        let mut sum: Bits = poisoned(n + 1)?;
        match trial.variant {
            "ripple" => trial.time(|| adder_ripple(trial.launch(1, 1), &a, &b, carry, &mut sum)),
            "scan" => by_scan(trial, &a, &b, carry, &mut sum, lab.settings.threads_or(256)),
            _ => trial
                .time(|| adder_lookahead(trial.launch(1, GROUP as u32), &a, &b, carry, &mut sum)),
        }?;
        Ok(Verdict::all_equal(&sum.as_host_vec()?, &expected).shown_as(&shown))
    })
}

fn by_scan(
    trial: &Trial,
    a: &Bits,
    b: &Bits,
    carry: u32,
    sum: &mut Bits,
    threads: u32,
) -> Result<f64> {
    let n: usize = sum.len();
    let launch: Launch = trial.launch(blocks_for(n, threads), threads);
    let (mut carries, mut next): (Bits, Bits) = (poisoned(n)?, poisoned(n)?);

    trial.time(|| {
        adder_scan_start(launch, a, b, carry, &mut carries)?;
        let mut distance: usize = 1;
        while distance < n {
            adder_scan_round(launch, &carries, distance, &mut next)?;
            mem::swap(&mut carries, &mut next);
            distance *= 2;
        }
        adder_scan_finish(launch, a, b, &carries, sum)
    })
}
