//! Timing with events: marks in a stream, which the device stamps as it reaches them.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;
use cust::event::{Event, EventFlags};
use cust::stream::Stream;

/// By the host's clock, which knows nothing of the device.
pub fn micros_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e6
}

/// While this lives, its stream starts nothing.
pub struct Hold {
    _release: Sender<()>,
}

/// Holds a stream while its work is queued. Otherwise the device would wait for the host between
/// launches, and a short kernel would seem to take as long as launching it does.
pub fn hold(stream: &Stream) -> Result<Hold> {
    // Some work cannot be queued without waiting for the stream, such as a copy of pageable memory.
    const LONGEST: Duration = Duration::from_millis(10);
    let (_release, released): (Sender<()>, Receiver<()>) = mpsc::channel();
    stream.add_callback(Box::new(move || _ = released.recv_timeout(LONGEST)))?;
    Ok(Hold { _release })
}

/// The microseconds that the device takes over what `work` queues, each of `repeats` times.
/// What `before` queues is not counted.
pub fn samples(
    stream: &Stream,
    hold: Option<Hold>,
    repeats: usize,
    before: impl Fn() -> Result<()>,
    mut work: impl FnMut() -> Result<()>,
) -> Result<Vec<f64>> {
    let marks = (0..2 * repeats).map(|_| Event::new(EventFlags::DEFAULT));
    let marks = marks.collect::<Result<Vec<_>, _>>()?;
    for pair in marks.chunks(2) {
        before()?;
        pair[0].record(stream)?;
        work()?;
        pair[1].record(stream)?;
    }
    drop(hold);
    stream.synchronize()?;

    let micros = |pair: &[Event]| Ok(f64::from(pair[1].elapsed_time_f32(&pair[0])?) * 1000.0);
    marks.chunks(2).map(micros).collect()
}

/// The microseconds that the device takes over what `work` queues.
pub fn once(stream: &Stream, mut work: impl FnMut() -> warpwise::Result<()>) -> Result<f64> {
    Ok(samples(stream, None, 1, || Ok(()), || Ok(work()?))?[0])
}

/// The time that this share of the samples lie below: a half gives the median.
pub fn quantile(samples: &[f64], share: f64) -> Option<f64> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len().checked_sub(1)?;
    Some(sorted[(last as f64 * share).round() as usize])
}
