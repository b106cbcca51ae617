#![no_std]
#![forbid(unsafe_code)]

pub mod blur;
pub mod julia;
pub mod scan;
