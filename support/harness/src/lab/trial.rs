use std::cell::RefCell;
use std::time::Instant;

use anyhow::{Context, Result};
use cust::function::{BlockSize, GridSize};
use cust::memory::{DeviceBuffer, DeviceCopy};
use cust::stream::Stream;
use warpwise::{Gpu, Kernels, Launch};

use super::timing;
use crate::bench::Bench;
use crate::bench::peers::Peer;
use crate::files::Language;

const MOST_REPEATS: usize = 21;
/// Slow work is repeated less, so as to take about this long in all.
const MICROS_IN_ALL: f64 = 50_000.0;

/// One variant, in one language, on one case.
pub struct Trial<'a> {
    pub variant: &'static str,
    pub language: Language,
    /// The lesson's, in this language. A Rust kernel's launcher starts its C twin just as well.
    pub kernels: &'a Kernels,
    pub(super) gpu: &'a Gpu,
    pub(super) bench: Option<&'a Bench>,
    /// Then it is worth repeating work, and holding the stream while it is queued.
    pub(super) do_times_count: bool,
    pub(super) samples: RefCell<Vec<f64>>,
}

impl<'a> Trial<'a> {
    /// As `Kernels::launch`, but it does not wait, so that `time` measures only the device.
    pub fn launch(&self, grid: impl Into<GridSize>, block: impl Into<BlockSize>) -> Launch<'a> {
        self.kernels.launch(grid, block).no_wait()
    }

    /// The default stream, in which launches go.
    pub fn stream(&self) -> &'a Stream {
        self.gpu.default_stream()
    }

    /// Runs what `work` queues, waits for it, and records its time. On a GPU that is the median of
    /// several runs, so `work` must give the same result when it is repeated.
    pub fn time(&self, mut work: impl FnMut() -> warpwise::Result<()>) -> Result<f64> {
        self.time_repeatedly(|| Ok(work()?))
    }

    /// As `time`, for work that cannot be repeated.
    pub fn time_once(&self, mut work: impl FnMut() -> warpwise::Result<()>) -> Result<f64> {
        self.sample(1, || Ok(work()?))
    }

    /// Times a library, or a limit, on one input given twice or on two.
    pub fn time_peer<T: DeviceCopy, U: DeviceCopy>(
        &self,
        peer: Peer<T, U>,
        inputs: [&DeviceBuffer<T>; 2],
        output: &mut DeviceBuffer<U>,
    ) -> Result<f64> {
        let bench: &Bench = self.bench.context("only `bench` has peers")?;
        self.time_repeatedly(|| bench.peers.call(&peer, inputs, output))
    }

    /// Times cuBLAS's matrix product, whose `sides` are its width, its height and the terms of a sum.
    pub fn time_cublas_product<T: DeviceCopy>(
        &self,
        factors: [&DeviceBuffer<T>; 2],
        product: &mut DeviceBuffer<f32>,
        sides: [u32; 3],
    ) -> Result<f64> {
        let bench: &Bench = self.bench.context("only `bench` has peers")?;
        self.time_repeatedly(|| bench.peers.multiply(factors, product, sides))
    }

    /// Runs `work` on the CPU, and records its time.
    pub fn time_on_host<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.record_micros(timing::micros_since(start));
        result
    }

    pub fn record_micros(&self, micros: f64) {
        self.samples.replace(vec![micros]);
    }

    fn time_repeatedly(&self, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
        let warm_up: f64 = self.sample(1, &mut work)?;
        if !self.do_times_count {
            return Ok(warm_up);
        }
        self.sample(
            ((MICROS_IN_ALL / warm_up) as usize).clamp(1, MOST_REPEATS),
            work,
        )
    }

    fn sample(&self, repeats: usize, work: impl FnMut() -> Result<()>) -> Result<f64> {
        let stream: &Stream = self.stream();
        let hold: Option<timing::Hold> = (self.do_times_count)
            .then(|| timing::hold(stream))
            .transpose()?;
        let flush = || {
            self.bench
                .map_or(Ok(()), |bench: &Bench| bench.peers.flush_cache(stream))
        };
        let samples: Vec<f64> = timing::samples(stream, hold, repeats, flush, work)?;
        let median: f64 = timing::quantile(&samples, 0.5).unwrap_or_default();
        self.samples.replace(samples);
        Ok(median)
    }
}
