//! Streams and events.

use std::ffi::{c_int, c_uint};

use cust_raw::{CUevent, CUstream};

use super::Pointer;
use crate::arguments::To;
use crate::emulated::Clock;
use crate::host::Callback;

entry_points! { emulator;
    fn cuStreamCreate(stream: To<u64>, flags: c_uint) { stream.put(emulator.context()?.order.create(flags)?) }
    fn cuStreamCreateWithPriority(stream: To<u64>, flags: c_uint, priority: c_int) {
        stream.put(emulator.context()?.order.create(flags)?)
    }
    fn cuStreamDestroy_v2(stream: CUstream) { emulator.context()?.order.destroy(stream) }
    fn cuStreamGetFlags(stream: CUstream, flags: To<c_uint>) {
        let stream: u64 = emulator.stream(stream)?;
        flags.put(emulator.context()?.order.flags(stream)?)
    }
    fn cuStreamGetPriority(stream: CUstream, priority: To<c_int>) {
        emulator.stream(stream)?;
        priority.put(0)
    }
    fn cuStreamSynchronize(stream: CUstream) {
        let end: Clock = emulator.end_of(stream)?;
        emulator.wait_for(&end)
    }
    fn cuStreamQuery(stream: CUstream) {
        let end: Clock = emulator.end_of(stream)?;
        emulator.ask_about(&end)
    }
    fn cuStreamWaitEvent(stream: CUstream, event: CUevent, flags: c_uint) {
        let (stream, mark): (u64, Clock) = (emulator.stream(stream)?, emulator.mark_of(event)?);
        emulator.context()?.order.submit(stream, &mark).map(drop)
    }
    fn cuLaunchHostFunc(stream: CUstream, function: Pointer, data: Pointer) {
        emulator.call_back(stream, Callback { function, data, stream: None })
    }
    fn cuStreamAddCallback(stream: CUstream, function: Pointer, data: Pointer, flags: c_uint) {
        emulator.call_back(stream, Callback { function, data, stream: Some(stream) })
    }

    fn cuEventCreate(event: To<u64>, flags: c_uint) { event.put(emulator.create_event(flags)?) }
    fn cuEventDestroy_v2(event: CUevent) { emulator.context()?.events.remove(event).map(drop) }
    fn cuEventRecord(event: CUevent, stream: CUstream) { emulator.record_event(event, stream) }
    fn cuEventSynchronize(event: CUevent) {
        let mark: Clock = emulator.mark_of(event)?;
        emulator.wait_for(&mark)
    }
    fn cuEventQuery(event: CUevent) {
        let mark: Clock = emulator.mark_of(event)?;
        emulator.ask_about(&mark)
    }
    fn cuEventElapsedTime(milliseconds: To<f32>, start: CUevent, end: CUevent) {
        milliseconds.put(emulator.milliseconds_between(start, end)?)
    }
}
