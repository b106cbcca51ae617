use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::{env, fmt, mem, ptr};

use cust::CudaFlags;
use cust::context::Context;
use cust::device::Device;
use cust::stream::Stream;
use cust::sys::CUstream;
use warpwise_driver::Driver;
use warpwise_emulator::Budgets;
use warpwise_nvidia::{DeviceChoice, Unavailable};

use crate::error::{Error, Result, refuse};
use crate::limits::Limits;

const VARIABLE: &str = "WARPWISE_DEVICE";

/// A real GPU or the emulator. While it is open, `cust` works on this thread.
///
/// A thread has one device at a time, and each thread opens its own. Opening it again, or cloning,
/// gives another handle to the same. Keep one for as long as any buffer lives.
///
/// ```
/// let gpu = warpwise::Gpu::open()?;
/// let numbers = cust::memory::DeviceBuffer::from_slice(&[1, 2, 3])?;
/// println!("{:?} is on {}", numbers.as_host_vec()?, gpu.name());
/// # Ok::<(), warpwise::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "`cust` works only while this is kept"]
pub struct Gpu(Rc<Open>);

/// Fields drop in order, and the driver must be the last to go.
struct Open {
    name: String,
    device: Device,
    limits: Limits,
    default_stream: Stream,
    _context: Context,
    driver: Driver,
}

thread_local! {
    static OPEN: RefCell<Weak<Open>> = const { RefCell::new(Weak::new()) };
}

impl Gpu {
    /// Opens GPU 0, or the emulator if there is none.
    ///
    /// The environment variable `WARPWISE_DEVICE` can insist on `emulator`, or on a GPU's number.
    pub fn open() -> Result<Self> {
        if let Some(open) = Self::current() {
            return Ok(open);
        }
        let choice: DeviceChoice = match env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
            Some(value) => (value.to_string_lossy().parse())
                .map_err(|why: &str| Error::Refused(format!("{VARIABLE} is {value:?}: {why}")))?,
            None => DeviceChoice::Auto,
        };
        Self::choose(choice, Budgets::default())
    }

    /// The GPU's model, or "emulator".
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The emulator shows what a GPU computes, but not how fast.
    pub fn is_emulated(&self) -> bool {
        self.0.driver.is_emulator()
    }

    /// The blocks for a grid-stride loop over `elements`: as many as the device runs at once, or
    /// fewer if there is not enough work for them.
    pub fn blocks_to_fill(&self, elements: usize, threads: u32) -> u32 {
        self.0.limits.blocks_to_fill(elements, threads)
    }

    fn on(driver: Driver, ordinal: u32) -> Result<Self> {
        cust::init(CudaFlags::empty())?;
        let count: u32 = Device::num_devices()?;
        if ordinal >= count {
            return refuse!("there is no GPU {ordinal}: this machine has {count}, numbered from 0");
        }
        let device: Device = Device::get_device(ordinal)?;
        let open: Rc<Open> = Rc::new(Open {
            name: match driver.is_emulator() {
                true => "emulator".to_owned(),
                false => device.name()?,
            },
            device,
            limits: Limits::of(device, driver.is_emulator())?,
            // SAFETY: in the one version of `cust` that we allow, a stream is its handle and no more.
            // Null is the default stream, which it does not try to destroy.
            default_stream: unsafe { mem::transmute::<CUstream, Stream>(ptr::null_mut()) },
            _context: Context::new(device)?,
            driver,
        });
        OPEN.set(Rc::downgrade(&open));
        Ok(Self(open))
    }
}

#[doc(hidden)]
impl Gpu {
    /// `budgets` count only if the choice falls on the emulator.
    pub fn choose(choice: DeviceChoice, budgets: Budgets) -> Result<Self> {
        if let Some(open) = Self::current() {
            return refuse!("this thread has {} open already", open.name());
        }
        let ordinal: u32 = match choice {
            DeviceChoice::Emulator => return Self::on(Driver::emulator(budgets), 0),
            DeviceChoice::Auto => 0,
            DeviceChoice::Gpu(ordinal) => ordinal,
        };
        match (Driver::nvidia(), choice) {
            (Ok(driver), _) => Self::on(driver, ordinal),
            (Err(why), DeviceChoice::Gpu(_)) => refuse!("cannot use GPU {ordinal}: {why}"),
            (Err(why), _) => {
                if matches!(why, Unavailable::Unusable(_)) {
                    eprintln!("warning: {why}. Using the emulator instead.");
                }
                Self::on(Driver::emulator(budgets), 0)
            }
        }
    }

    /// The one that this thread has open.
    pub fn current() -> Option<Self> {
        OPEN.with_borrow(Weak::upgrade).map(Self)
    }

    pub fn device(&self) -> Device {
        self.0.device
    }

    pub fn limits(&self) -> &Limits {
        &self.0.limits
    }

    pub fn driver(&self) -> &Driver {
        &self.0.driver
    }

    /// Work in it follows all that is in `cust`'s streams, and they follow it. So do plain copies.
    pub fn default_stream(&self) -> &Stream {
        &self.0.default_stream
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.name()).finish()
    }
}
