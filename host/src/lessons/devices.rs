mod properties;

use std::ffi::CStr;
use std::{mem, ptr};

use cust::context::{Context, CurrentContext};
use cust::device::Device;
use cust::error::{CudaError, CudaResult};
use cust::sys::{CUresult, cuGetErrorName, cuMemGetAddressRange_v2};

use super::prelude::*;
use properties::Properties;

pub const LESSON: Lesson = Lesson {
    name: "devices",
    summary: "finding out what GPUs there are, and choosing one",
    variants: &[
        Variant::new("count", "how many devices there are").rust_only(),
        Variant::new("select", "make the last one current, and read that back").rust_only(),
        Variant::new("properties", "each one's limits and clock").rust_only(),
        Variant::new("choose", "the best one that meets some requirements").rust_only(),
        Variant::new("restrict", "the first usable one of a list").rust_only(),
        Variant::new("reset", "free all that this process holds on a device").rust_only(),
        Variant::new("error-text", "turn an error code into words").rust_only(),
    ],
    knobs: &[],
    workloads: &[],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let count = Device::num_devices()?;
    let all: Vec<_> = Device::devices()?
        .map(|device| Properties::of(device?))
        .collect::<CudaResult<_>>()?;

    lab.compare("installed", all.len(), |trial| match trial.variant {
        "count" => Ok(Verdict::new(
            count > 0 && Device::get_device(count).is_err(),
            count,
            count.to_string(),
        )),
        "select" => select_the_last(count),
        "properties" => {
            all.iter().for_each(|device| lab.note(device.to_string()));
            Ok(Verdict::new(
                all.iter().all(Properties::can_run_the_lessons),
                count,
                "below",
            ))
        }
        "choose" => choose_by_requirements(&all),
        "restrict" => restrict_to_a_list(count),
        "reset" => reset(lab.gpu.device()),
        _ => error_text(),
    })
}

/// C's `cudaSetDevice`. The driver knows no current device, only a current context on one.
fn select(ordinal: u32) -> CudaResult<Context> {
    Context::new(Device::get_device(ordinal)?)
}

fn current() -> CudaResult<u32> {
    Ok(CurrentContext::get_device()?.as_raw() as u32)
}

fn select_the_last(count: u32) -> Result<Verdict> {
    let _context = select(count - 1)?;
    let refused = matches!(select(count), Err(CudaError::InvalidDevice));
    let current = current()?;
    let shown = format!("device {current} is current, and stays so when {count} is asked for");
    Ok(Verdict::new(
        refused && current == count - 1,
        current,
        shown,
    ))
}

/// C's `cudaChooseDevice`, for which the driver has no call. Where that settles for the nearest
/// match, this one admits that there is none.
fn choose(all: &[Properties], suits: impl Fn(&Properties) -> bool) -> Option<&Properties> {
    let suitable = all.iter().filter(|device| suits(device));
    suitable.max_by_key(|device| u64::from(device.multiprocessors) * u64::from(device.kilohertz))
}

fn choose_by_requirements(all: &[Properties]) -> Result<Verdict> {
    let newest = all
        .iter()
        .map(|device| device.capability)
        .max()
        .unwrap_or_default();
    let fastest = choose(all, |device| device.capability >= (7, 5));
    let most_modern = choose(all, |device| device.capability >= newest);
    let impossible = choose(all, |device| device.capability > newest);

    let (Some(fastest), Some(most_modern), None) = (fastest, most_modern, impossible) else {
        return Ok(Verdict::new(false, (), "a requirement was misjudged"));
    };
    let (ordinal, (major, minor)) = (fastest.ordinal, newest);
    let _context = select(ordinal)?;
    let shown = format!(
        "device {ordinal} for capability 7.5 or more; {} for {major}.{minor}",
        most_modern.ordinal
    );
    Ok(Verdict::new(
        current()? == ordinal && most_modern.capability == newest,
        ordinal,
        shown,
    ))
}

/// C's `cudaSetValidDevices`, for which the driver has no call either.
fn first_usable(ordinals: &[u32]) -> CudaResult<Context> {
    ordinals
        .iter()
        .find_map(|&ordinal| select(ordinal).ok())
        .ok_or(CudaError::NoDevice)
}

fn restrict_to_a_list(count: u32) -> Result<Verdict> {
    let list = [count, count - 1];
    let _context = first_usable(&list)?;
    let current = current()?;
    let ok = current == count - 1 && first_usable(&[count]).is_err();
    Ok(Verdict::new(
        ok,
        current,
        format!("device {current} is the first usable one of {list:?}"),
    ))
}

fn reset(device: Device) -> Result<Verdict> {
    let _before = Context::new(device)?;
    let buffer = DeviceBuffer::<u8>::zeroed(64 << 20)?;
    let address = buffer.as_device_ptr().as_raw();
    // Forgotten, as a `Drop` after the reset would free it a second time.
    mem::forget(buffer);
    let held = bytes_allocated_at(address);

    // SAFETY: nothing of ours lives on the device. Every lesson has a context to itself, and this
    // one has loaded no module.
    unsafe { Context::reset(&device) }?;

    let _after = Context::new(device)?;
    let freed = held.saturating_sub(bytes_allocated_at(address));
    Ok(Verdict::new(
        freed > 0,
        freed,
        format!("{} MiB came free", freed >> 20),
    ))
}

/// The device's free memory would not tell: other programs change that too.
fn bytes_allocated_at(address: u64) -> usize {
    let mut bytes = 0;
    // SAFETY: the driver only looks the address up, and null declines the allocation's start.
    let status = unsafe { cuMemGetAddressRange_v2(ptr::null_mut(), &mut bytes, address) };
    if status == CUresult::CUDA_SUCCESS {
        bytes
    } else {
        0
    }
}

fn error_text() -> Result<Verdict> {
    let code = CUresult::CUDA_ERROR_INVALID_DEVICE;
    let mut name = ptr::null();
    // SAFETY: on success the driver points `name` at a static string.
    let name = unsafe {
        (cuGetErrorName(code, &mut name) == CUresult::CUDA_SUCCESS).then(|| CStr::from_ptr(name))
    };
    let name = name.unwrap_or_default().to_string_lossy();
    // Printing one of `cust`'s errors calls `cuGetErrorString`.
    let shown = format!("{} is {name}: {}", code as u32, CudaError::InvalidDevice);
    Ok(Verdict::new(
        name == "CUDA_ERROR_INVALID_DEVICE",
        code as u32,
        shown,
    ))
}
