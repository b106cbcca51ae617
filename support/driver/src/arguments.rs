//! A C function's arguments as machine words, which is how they come from another process.

use std::marker::PhantomData;
use std::rc::Rc;

use bytemuck::Pod;

use crate::failure::{Failure, Result};
use crate::host::Host;

/// Defines `FUNCTIONS`, the name and the body of each function. A body takes the `$state`, which
/// has a `host()`, and the words of its arguments.
#[macro_export]
macro_rules! functions {
    ($state:ident: $State:ty => $Result:ty; $(fn $name:ident($($argument:ident: $type:ty),*) $body:block)*) => {
        #[allow(unused_variables, unused_mut)]
        pub const FUNCTIONS: &[(&str, fn(&mut $State, &[u64]) -> $Result)] = &[$(
            (stringify!($name), |$state: &mut $State, words: &[u64]| {
                let mut words = words.iter();
                $(let $argument = <$type as $crate::Argument>::value(*words.next().unwrap_or(&0), $state.host());)*
                $body
            })
        ),*];
    };
}

/// A type in a C signature.
pub trait Argument {
    /// What a function's body gets for it.
    type Value;

    fn word(self) -> u64;

    fn value(word: u64, host: &Rc<dyn Host>) -> Self::Value;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            type Value = Self;

            fn word(self) -> u64 {
                self as u64
            }

            fn value(word: u64, _: &Rc<dyn Host>) -> Self {
                word as Self
            }
        }
    )*};
}

numbers!(u8, u16, u32, i32, u64, usize);

impl<T> Argument for *mut T {
    type Value = u64;

    fn word(self) -> u64 {
        self.expose_provenance() as u64
    }

    fn value(word: u64, _: &Rc<dyn Host>) -> u64 {
        word
    }
}

/// A pointer to a result, or to a structure that describes the request.
#[repr(transparent)]
pub struct To<T>(*mut T);

impl<T> Argument for To<T> {
    type Value = Target<T>;

    fn word(self) -> u64 {
        self.0.word()
    }

    fn value(address: u64, host: &Rc<dyn Host>) -> Target<T> {
        Target {
            address,
            host: Rc::clone(host),
            of: PhantomData,
        }
    }
}

/// What a [`To`] points at, in the host's memory.
pub struct Target<T> {
    pub address: u64,
    host: Rc<dyn Host>,
    of: PhantomData<T>,
}

impl<T: Pod> Target<T> {
    pub fn get(&self) -> Result<T> {
        let bytes: &[u8] = &self.host.read(self.address, size_of::<T>())?;
        Ok(bytemuck::pod_read_unaligned(bytes))
    }

    pub fn put(&self, value: T) -> Result {
        self.host.write(self.address, bytemuck::bytes_of(&value))
    }

    /// For a result that the caller may decline with a null pointer.
    pub fn offer(&self, value: T) -> Result {
        match self.address {
            0 => Ok(()),
            _ => self.put(value),
        }
    }
}

/// The C string that a pointer to `Char` starts.
pub struct Char;

impl Target<Char> {
    pub fn text(&self) -> Result<String> {
        String::from_utf8(self.host.text(self.address)?).map_err(Failure::invalid_value)
    }

    /// Writes as much of `text` as fits, and a closing NUL.
    pub fn put_text(&self, text: &str, capacity: i32) -> Result {
        if capacity < 1 {
            return Err(Failure::invalid_value("there is no room for the name"));
        }
        let fitting: &[u8] = &text.as_bytes()[..text.len().min(capacity as usize - 1)];
        self.host.write(self.address, &[fitting, &[0]].concat())
    }
}
