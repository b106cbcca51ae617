//! The emulated driver, through plain `cust`, against the CUDA Driver API manual.

use std::ptr;

use cust::error::CudaError;
use cust::event::EventStatus;
use cust::memory::{AsyncCopyDestination, LockedBuffer, mem_get_info};
use cust::prelude::*;
use cust::sys::{self, CUresult};
use warpwise_driver::{Driver, last_failure};
use warpwise_emulator::Budgets;

const INCREMENT: &str = ".version 7.0 .target sm_75 .address_size 64
    .visible .entry increment(.param .u64 cell) {
        .reg .u64 address;
        ld.param.u64 address, [cell]; red.global.add.u32 [address], 1; ret;
    }";

/// The context comes first, to be dropped first.
fn open() -> (Context, Driver) {
    let driver = Driver::emulator(Budgets {
        memory_bytes: 1 << 20,
        ..Budgets::default()
    });
    (cust::quick_init().unwrap(), driver)
}

fn increment(address: u64, threads: u32, stream: &Stream) -> Result<(), CudaError> {
    let module = std::mem::ManuallyDrop::new(Module::from_ptx(INCREMENT, &[])?);
    // SAFETY: the emulator checks the kernel's one access.
    unsafe { launch!(module.increment<<<1, threads, 0, stream>>>(address)) }
}

fn stream() -> Stream {
    Stream::new(StreamFlags::DEFAULT, None).unwrap()
}

#[test]
fn nothing_works_before_a_driver_is_open_and_started() {
    assert_eq!(
        cust::init(CudaFlags::empty()),
        Err(CudaError::NotInitialized)
    );
    assert_eq!(CudaError::NotInitialized.to_string(), "\"not initialized\"");

    let _driver = Driver::emulator(Budgets::default());
    assert_eq!(Device::num_devices(), Err(CudaError::NotInitialized));
    cust::init(CudaFlags::empty()).unwrap();
    assert_eq!(Device::get_device(2), Err(CudaError::InvalidDevice));
    assert_eq!(
        DeviceBuffer::<u8>::zeroed(1).unwrap_err(),
        CudaError::InvalidContext
    );
}

#[test]
fn mistakes_get_the_manuals_codes() {
    let _open = open();
    assert_eq!(
        DeviceBuffer::<u8>::zeroed(2 << 20).unwrap_err(),
        CudaError::OutOfMemory
    );
    assert_eq!(increment(0, 1025, &stream()), Err(CudaError::InvalidValue));
    assert_eq!(
        Module::from_ptx("nonsense", &[]).unwrap_err(),
        CudaError::InvalidPtx
    );
    let module = Module::from_ptx(INCREMENT, &[]).unwrap();
    assert_eq!(
        module.get_function("absent").unwrap_err(),
        CudaError::NotFound
    );
    assert_eq!(
        cust::link::Linker::new().unwrap_err(),
        CudaError::NotSupported
    );
    assert!(
        last_failure(CudaError::NotSupported as u32)
            .unwrap()
            .contains("cuLinkCreate_v2")
    );
}

#[test]
fn a_fault_shows_at_the_wait_and_sticks_until_the_context_ends() {
    let (context, driver) = open();
    let stream = stream();
    assert_eq!(increment(8, 1, &stream), Ok(()));
    assert_eq!(stream.synchronize(), Err(CudaError::IllegalAddress));
    assert_eq!(
        DeviceBuffer::<u8>::zeroed(1).unwrap_err(),
        CudaError::IllegalAddress
    );
    assert!(
        last_failure(CudaError::IllegalAddress as u32)
            .unwrap()
            .contains("thread 0 of block 0")
    );
    assert_eq!(driver.take_observations().findings.len(), 1);

    drop(context);
    let _fresh = cust::quick_init().unwrap();
    assert_eq!(mem_get_info(), Ok((1 << 20, 1 << 20)));
    assert_eq!(stream.synchronize(), Err(CudaError::InvalidHandle));
}

#[test]
fn an_asynchronous_copy_is_done_only_after_a_wait() {
    let _open = open();
    let (stream, cell) = (stream(), DeviceBuffer::from_slice(&[5_u32]).unwrap());
    let mut pinned = LockedBuffer::new(&0_u32, 1).unwrap();
    let [start, end] = [(); 2].map(|()| Event::new(EventFlags::DEFAULT).unwrap());
    assert_eq!(end.elapsed_time_f32(&start), Err(CudaError::InvalidHandle));

    start.record(&stream).unwrap();
    increment(cell.as_device_ptr().as_raw(), 3, &stream).unwrap();
    // SAFETY: the emulator does nothing until this thread waits.
    unsafe { cell.async_copy_to(&mut pinned, &stream) }.unwrap();
    end.record(&stream).unwrap();

    assert_eq!(
        (pinned[0], end.elapsed_time_f32(&start)),
        (0, Err(CudaError::NotReady))
    );
    assert_eq!(
        [end.query(), end.query()],
        [Ok(EventStatus::NotReady), Ok(EventStatus::Ready)]
    );
    assert_eq!(pinned[0], 8);
    assert!(end.elapsed_time_f32(&start).unwrap() >= 0.0);
}

#[test]
fn pinned_memory_has_the_same_address_on_the_device() {
    let _open = open();
    let stream = stream();
    let (mut plain, mut mapped, mut address, mut flags) = (ptr::null_mut(), ptr::null_mut(), 0, 0);
    // SAFETY: every result is writable, and `mapped` has 8 bytes.
    unsafe {
        sys::cuMemHostAlloc(&mut plain, 8, sys::CU_MEMHOSTALLOC_PORTABLE);
        sys::cuMemHostGetFlags(&mut flags, plain);
        assert_eq!(flags, sys::CU_MEMHOSTALLOC_PORTABLE);
        sys::cuMemHostGetDevicePointer_v2(&mut address, plain, 0);
        assert_eq!(address, plain as u64);

        sys::cuMemHostAlloc(&mut mapped, 8, sys::CU_MEMHOSTALLOC_DEVICEMAP);
        sys::cuMemHostGetDevicePointer_v2(&mut address, mapped.byte_add(4), 0);
        mapped.cast::<[u32; 2]>().write([1, 40]);
        increment(address, 2, &stream).unwrap();
        stream.synchronize().unwrap();
        assert_eq!(mapped.cast::<[u32; 2]>().read(), [1, 42]);
    }
}

#[test]
fn a_wait_covers_its_own_stream_and_the_events_that_it_follows() {
    let _open = open();
    let [first, second] = [stream(), stream()];
    let mut cells = UnifiedBuffer::new(&0_u32, 3).unwrap();
    let start = cells.as_unified_ptr().as_raw() as u64;
    let event = Event::new(EventFlags::DEFAULT).unwrap();
    increment(start, 1, &first).unwrap();
    event.record(&first).unwrap();
    increment(start + 4, 2, &first).unwrap();
    increment(start + 8, 3, &second).unwrap();

    second.synchronize().unwrap();
    assert_eq!(cells[..], [0, 0, 3]);
    (second.wait_event(event, cust::stream::StreamWaitEventFlags::DEFAULT)).unwrap();
    second.synchronize().unwrap();
    assert_eq!(cells[..], [1, 0, 3]);
    // A plain copy is in the default stream, which follows both.
    DeviceBuffer::from_slice(&[0_u8]).unwrap();
    assert_eq!(cells[..], [1, 2, 3]);
}

#[test]
fn a_pitched_allocation_pads_its_rows_and_takes_three_access_sizes() {
    let _open = open();
    let (mut address, mut pitch) = (0, 0);
    // SAFETY: both results are writable.
    let mut allocate =
        |element| unsafe { sys::cuMemAllocPitch_v2(&mut address, &mut pitch, 513, 2, element) };
    assert_eq!(
        [allocate(12), allocate(4)],
        [CUresult::CUDA_ERROR_INVALID_VALUE, CUresult::CUDA_SUCCESS]
    );
    assert_eq!(pitch, 1024);
}
