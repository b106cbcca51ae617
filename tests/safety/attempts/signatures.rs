//! Parameters through which threads could race. Each must be refused on its marked line.

use std::cell::Cell;

use warpwise_kit::prelude::*;

#[kernel(dimensions = 2)]
fn a_line_in_a_flat_launch(_out: PerThread<u32>) {} //~ 1-D at most

#[kernel]
fn a_line_beside_a_picture(_picture: PerPixel<u32>, _out: GridStride<u32>) {} //~ 1-D at most

#[kernel(block = (4, 4, 4))]
fn a_picture_in_a_deep_launch(_out: PerPixel<u32>) {} //~ 2-D at most

#[kernel]
fn one_dynamic_array_twice(_a: Shared<[u32]>, _b: Shared<[u32]>) {} //~ only one dynamic array

#[kernel]
fn kept_for_a_later_launch(_input: &'static [u32]) {} //~ leave its lifetime out

#[kernel]
fn a_pointer(_out: *mut u32) {} //~ take an output

#[kernel]
fn a_cell(_out: &[Cell<u32>]) {} //~ DeviceCopy

type Hidden<'a> = &'a mut [u32];

#[kernel]
fn an_output_behind_an_alias(_out: Hidden) {} //~ NoUninit

#[derive(Clone, Copy)]
struct Holder<'a>(&'a Cell<u32>);

#[kernel]
fn a_cell_inside_a_value(_out: Holder) {} //~ NoUninit

#[kernel]
fn malloc() {} //~ would replace a function

fn main() {}
