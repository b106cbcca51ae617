use std::time::Instant;

use cust::memory::{AsyncCopyDestination, DeviceSlice};
use cust::stream::{Stream, StreamFlags};
use cust::sys::{
    CU_MEMHOSTALLOC_DEVICEMAP, CU_MEMHOSTALLOC_PORTABLE, CU_MEMHOSTALLOC_WRITECOMBINED,
};
use kernels_gpu::host_memory::triple;
use warpwise_harness::memory::PinnedBuffer;

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "host-memory",
    summary: "how data gets to the device and back",
    variants: &[
        Variant::new(
            "pageable",
            "ordinary memory, which the driver must copy twice",
        )
        .times_copies(),
        Variant::new(
            "pinned",
            "locked in place, so the device can read it directly",
        )
        .times_copies(),
        Variant::new("portable", "pinned for every context").times_copies(),
        Variant::new(
            "write-combined",
            "pinned and uncached: for the host to write, not to read",
        )
        .times_copies(),
        Variant::new("mapped", "no copies: the kernel reaches into host memory").times_copies(),
        Variant::new("streams", "in chunks, so that copies overlap the kernel").times_copies(),
    ],
    knobs: &[Knob::Size("4-byte elements", 0..=1 << 28), Knob::Block],
    workloads: &[Workload::Size(1 << 24)],
    run,
};

const STREAMS: usize = 4;

fn run(lab: &Lab) -> Result<()> {
    let n = lab.settings.size().unwrap_or(lab.sized(1 << 22, 1 << 14));
    let data: Vec<u32> = (1..=n as u32).collect();
    let expected: Vec<u32> = data.iter().map(|value| 3 * value).collect();
    // Both languages copy from the same pages, so that only the kernel differs.
    let (mut pageable_input, mut pageable_output) = (vec![0; n], vec![0; n]);

    lab.compare("counting", n, |trial| {
        let trip = Trip {
            lab,
            trial,
            data: &data,
        };
        let judge = |output: &[u32], speeds| match lab.gpu.is_emulated() {
            true => Verdict::all_equal(output, &expected),
            false => Verdict::all_equal(output, &expected).shown_as(speeds),
        };
        let flags = match trial.variant {
            "pageable" => {
                pageable_output.fill(0);
                let speeds = trip.by_copies(&mut pageable_input, &mut pageable_output)?;
                return Ok(judge(&pageable_output, speeds));
            }
            "portable" => CU_MEMHOSTALLOC_PORTABLE,
            "write-combined" => CU_MEMHOSTALLOC_WRITECOMBINED,
            "mapped" => CU_MEMHOSTALLOC_DEVICEMAP,
            _ => 0,
        };
        let mut input = PinnedBuffer::zeroed(n, flags)?;
        // The host reads the output, so that is never write-combined.
        let mut output = PinnedBuffer::zeroed(n, flags & !CU_MEMHOSTALLOC_WRITECOMBINED)?;
        let speeds = match trial.variant {
            "mapped" => trip.by_mapping(&mut input, &mut output),
            "streams" => trip.by_streams(&mut input, &mut output),
            _ => trip.by_copies(&mut input, &mut output),
        }?;
        Ok(judge(&output, speeds))
    })?;
    lab.note_on_speed(
        "Each time is for the way in, the kernel and the way out. Speeds are in GB/s.",
    );
    Ok(())
}

/// Takes `data` through an input buffer and the kernel to an output buffer, and says how fast.
struct Trip<'a> {
    lab: &'a Lab<'a>,
    trial: &'a Trial<'a>,
    data: &'a [u32],
}

impl Trip<'_> {
    fn by_copies(&self, input: &mut [u32], output: &mut [u32]) -> Result<String> {
        let (trial, n) = (self.trial, self.data.len());
        let (mut first, mut second) = (poisoned::<u32>(n)?, poisoned::<u32>(n)?);

        let start = Instant::now();
        input.copy_from_slice(self.data);
        let on_host = micros_since(start);
        let stream: &Stream = trial.stream();
        // SAFETY: `time` waits for each step, so nothing is touched while the device uses it.
        let [up, on_device, kernel, down]: [f64; 4] = unsafe {
            [
                trial.time(|| Ok(first.async_copy_from(input, stream)?))?,
                trial.time(|| Ok(second.async_copy_from(&first, stream)?))?,
                trial.time(|| triple(self.launch(n), &second, &mut first))?,
                trial.time(|| Ok(first.async_copy_to(output, stream)?))?,
            ]
        };
        trial.record_micros(up + kernel + down);
        let [up, down, on_device, on_host] =
            [up, down, on_device, on_host].map(|micros| self.speed(micros));
        Ok(format!(
            "in {up}, out {down}, within device {on_device}, within host {on_host}"
        ))
    }

    fn by_mapping(
        &self,
        input: &mut PinnedBuffer<u32>,
        output: &mut PinnedBuffer<u32>,
    ) -> Result<String> {
        input.copy_from_slice(self.data);
        let launch: Launch = self.launch(input.len());
        // SAFETY: `time` waits for the kernel before the host touches either buffer.
        let micros: f64 = self.trial.time(|| unsafe {
            let launch: Launch = launch.in_stream(self.trial.stream());
            triple(launch, &input.mapped()?, &mut output.mapped()?)
        })?;
        Ok(format!("in and out at once, {} each", self.speed(micros)))
    }

    fn by_streams(&self, input: &mut [u32], output: &mut [u32]) -> Result<String> {
        input.copy_from_slice(self.data);
        let (n, chunk) = (input.len(), input.len().div_ceil(STREAMS).max(1));
        let (arrived, tripled) = (poisoned::<u32>(n)?, poisoned::<u32>(n)?);
        let streams = (0..STREAMS).map(|_| Stream::new(StreamFlags::DEFAULT, None));
        let streams = streams.collect::<Result<Vec<_>, _>>()?;

        // Work in one stream keeps its order. Work in different streams may overlap. All of it
        // comes between the two marks that `time` puts in the default stream.
        let micros: f64 = self.trial.time(|| {
            let parts = (0..n).step_by(chunk).map(|at: usize| at..n.min(at + chunk));
            for (part, stream) in parts.zip(&streams) {
                let mut from: DeviceSlice<u32> = arrived.index(part.clone());
                let mut to: DeviceSlice<u32> = tripled.index(part.clone());
                // SAFETY: the chunks do not overlap, and `time` waits before the host reads any.
                unsafe {
                    from.async_copy_from(&input[part.clone()], stream)?;
                    triple(self.launch(part.len()).in_stream(stream), &from, &mut to)?;
                    to.async_copy_to(&mut output[part], stream)?;
                }
            }
            Ok(())
        })?;
        Ok(format!(
            "in and out overlapped, {} each",
            self.speed(micros)
        ))
    }

    fn launch(&self, elements: usize) -> Launch<'_> {
        let threads: u32 = self.lab.settings.threads_or(256);
        self.trial
            .launch(self.lab.gpu.blocks_to_fill(elements, threads), threads)
    }

    fn speed(&self, micros: f64) -> String {
        format!(
            "{:.0}",
            size_of_val(self.data) as f64 / micros.max(0.001) / 1000.0
        )
    }
}
