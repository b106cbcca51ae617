//! NVIDIA's own driver, opened at run time.

use std::ffi::{CStr, c_char, c_int, c_uint};
use std::sync::OnceLock;
use std::{error, fmt, ptr};

use libloading::Library;

pub const LIBRARY: &str = if cfg!(windows) {
    "nvcuda.dll"
} else {
    "libcuda.so.1"
};

/// From cuda.h.
const ERROR_NO_DEVICE: u32 = 100;
const CAPABILITY_ATTRIBUTES: [c_uint; 2] = [75, 76];

/// Why there is no real GPU to run on.
#[derive(Clone, Debug)]
pub enum Unavailable {
    NoDriver,
    Unusable(String),
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDriver => write!(f, "no NVIDIA driver is installed"),
            Self::Unusable(why) => write!(
                f,
                "the NVIDIA driver is installed but cannot be used: {why}"
            ),
        }
    }
}

pub struct Driver {
    library: Library,
    /// How many GPUs it sees, or why it sees none.
    pub gpus: Result<u32, String>,
}

pub struct Gpu {
    pub name: String,
    pub capability: [c_int; 2],
}

/// Calls a function of the driver. The types must be those of cuda.h.
macro_rules! call {
    ($driver:expr, $name:ident($($argument:expr => $type:ty),*)) => {
        $driver.function::<unsafe extern "C" fn($($type),*) -> u32>(stringify!($name))
            .map(|function| (stringify!($name), function($($argument),*)))
    };
}

impl Driver {
    /// Loads and starts it, once. It stays loaded, since it runs threads of its own.
    pub fn open() -> Result<&'static Self, Unavailable> {
        static DRIVER: OnceLock<Result<Driver, Unavailable>> = OnceLock::new();
        let driver: &Result<Self, Unavailable> = DRIVER.get_or_init(|| {
            // SAFETY: loading runs the driver's start-up code, which every CUDA program trusts.
            let library: Library = unsafe { Library::new(LIBRARY) }.map_err(why_not_loaded)?;
            let mut driver: Self = Self {
                library,
                gpus: Ok(0),
            };
            driver.gpus = driver.start().map_err(Unavailable::Unusable)?;
            Ok(driver)
        });
        driver.as_ref().map_err(Clone::clone)
    }

    /// # Safety
    /// `F` is the type of the driver's function `name`.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Result<F, String> {
        // SAFETY: the caller knows the type, and the library is never unloaded.
        let symbol = unsafe { self.library.get::<F>(name) };
        (symbol.map(|function| *function)).map_err(|_| format!("{LIBRARY} has no function {name}"))
    }

    /// Turns the number that `function` returned into the driver's own words.
    pub fn check(&self, (function, number): (&str, u32)) -> Result<(), String> {
        if number == 0 {
            return Ok(());
        }
        let text = |asking: &str| {
            Some(
                self.error_text(asking, number)?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let name: String = text("cuGetErrorName").unwrap_or(format!("error {number}"));
        Err(match text("cuGetErrorString") {
            Some(text) => format!("{function}: {text} ({name})"),
            None => format!("{function}: {name}"),
        })
    }

    /// Asks `cuGetErrorName` or `cuGetErrorString` about a code.
    pub fn error_text(&self, function: &str, number: u32) -> Option<&'static CStr> {
        type Describe = unsafe extern "C" fn(u32, *mut *const c_char) -> u32;
        assert!(["cuGetErrorName", "cuGetErrorString"].contains(&function));
        let mut text: *const c_char = ptr::null();
        // SAFETY: both functions have this type, and set `text` to null or to a static string.
        unsafe {
            self.function::<Describe>(function).ok()?(number, &mut text);
            (!text.is_null()).then(|| CStr::from_ptr(text))
        }
    }

    /// 1000 times the major number of the newest CUDA that it supports, plus 10 times the minor.
    pub fn version(&self) -> Result<c_int, String> {
        let mut version: c_int = 0;
        // SAFETY: this is its type in cuda.h, and `version` is writable.
        self.check(unsafe { call!(self, cuDriverGetVersion(&mut version => *mut c_int)) }?)?;
        Ok(version)
    }

    pub fn gpu(&self, ordinal: u32) -> Result<Gpu, String> {
        let (mut device, mut name, mut capability): (c_int, [u8; 256], [c_int; 2]) =
            (0, [0; 256], [0; 2]);
        // SAFETY: these are the types in cuda.h, and the results are writable, the name to its length.
        unsafe {
            self.check(
                call!(self, cuDeviceGet(&mut device => *mut c_int, ordinal as c_int => c_int))?,
            )?;
            let (text, len): (*mut u8, c_int) = (name.as_mut_ptr(), name.len() as c_int);
            self.check(
                call!(self, cuDeviceGetName(text => *mut u8, len => c_int, device => c_int))?,
            )?;
            for (part, which) in capability.iter_mut().zip(CAPABILITY_ATTRIBUTES) {
                self.check(call!(self, cuDeviceGetAttribute(part => *mut c_int, which => c_uint, device => c_int))?)?;
            }
        }
        let name: &CStr = CStr::from_bytes_until_nul(&name).unwrap_or_default();
        Ok(Gpu {
            name: name.to_string_lossy().into(),
            capability,
        })
    }

    /// Having no GPU is no fault of the driver's, so that is the inner error.
    fn start(&self) -> Result<Result<u32, String>, String> {
        let mut count: c_int = 0;
        // SAFETY: these are the types in cuda.h, and `count` is writable.
        unsafe {
            let started: (&str, u32) = call!(self, cuInit(0 => c_uint))?;
            if started.1 == ERROR_NO_DEVICE {
                return Ok(self.check(started).map(|()| 0));
            }
            self.check(started)?;
            self.check(call!(self, cuDeviceGetCount(&mut count => *mut c_int))?)?;
        }
        Ok(match count {
            ..=0 => Err("it finds no GPU".to_owned()),
            _ => Ok(count as u32),
        })
    }
}

/// Loaders have no code for "not there". A message about another file, or about this file's
/// contents, means a driver that is there and broken.
fn why_not_loaded(error: libloading::Error) -> Unavailable {
    let reason: String =
        error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
    let lowercase: String = reason.to_lowercase();
    let missing: bool = lowercase.contains(LIBRARY) && lowercase.contains("no such file");
    // 126 is Windows' ERROR_MOD_NOT_FOUND. There is no driver for macOS, whatever its loader says.
    if missing || lowercase.contains("os error 126") || cfg!(target_os = "macos") {
        Unavailable::NoDriver
    } else {
        Unavailable::Unusable(reason)
    }
}
