//! The options that say what a trace records.

use clap::{Args, value_parser};
use warpwise_emulator::trace::Plan;

/// A page of so many steps may take tens of megabytes.
const MOST_STEPS: i64 = 100_000;

#[derive(Args)]
pub struct TraceOptions {
    /// Run on the emulator, and write a page in which to step through the kernel
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    amount: Amount,
}

#[derive(Args)]
pub struct Amount {
    /// A block to record; repeat it for more [default: the first four]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = block_index)]
    trace_block: Vec<[u32; 3]>,
    /// The most steps to record [default: 2500]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_STEPS))]
    trace_steps: Option<u32>,
    /// Which launch to record, from 1 [default: the first, or with --check the first with a mistake]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    trace_launch: Option<u64>,
}

impl TraceOptions {
    /// Saying what to record is also asking for a trace.
    pub fn plan(&self) -> Option<Plan> {
        let Amount {
            trace_block,
            trace_steps,
            trace_launch,
        }: &Amount = &self.amount;
        let is_wanted: bool = self.trace
            || !trace_block.is_empty()
            || trace_steps.is_some()
            || trace_launch.is_some();
        is_wanted.then(|| self.amount.plan())
    }
}

impl Amount {
    pub fn plan(&self) -> Plan {
        Plan {
            blocks: self.trace_block.clone(),
            steps: self.trace_steps.unwrap_or(Plan::STEPS),
            launch: self.trace_launch,
        }
    }
}

fn block_index(text: &str) -> Result<[u32; 3], &'static str> {
    let parts = text.split(',').map(|part: &str| part.trim().parse().ok());
    match parts.collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[x]) => Ok([x, 0, 0]),
        Some(&[x, y]) => Ok([x, y, 0]),
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected a block's index, such as 3 or 2,1"),
    }
}
