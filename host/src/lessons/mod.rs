//! The host side of each lesson. Read one beside the `main` of its original.

mod adder;
mod compact;
mod convolution;
mod devices;
mod dot;
mod heat;
mod hello;
mod histogram;
mod host_memory;
mod pi;
mod pitch;
mod ray_tracer;
mod reduce;
mod scan;
mod shared_memory;
mod sort;
mod thread_ids;
mod thrust;
mod transpose;
mod vector_add;

mod cells;
mod element;
mod prelude;
mod sizes;
mod tiles;

use warpwise_harness::lab::Lesson;

/// In teaching order.
pub const ALL: &[&Lesson] = &[
    &hello::LESSON,
    &devices::LESSON,
    &thread_ids::LESSON,
    &vector_add::LESSON,
    &dot::LESSON,
    &reduce::LESSON,
    &pi::LESSON,
    &histogram::LESSON,
    &shared_memory::LESSON,
    &transpose::LESSON,
    &convolution::LESSON,
    &ray_tracer::LESSON,
    &heat::LESSON,
    &pitch::LESSON,
    &host_memory::LESSON,
    &adder::LESSON,
    &thrust::LESSON,
    &scan::LESSON,
    &compact::LESSON,
    &sort::LESSON,
];
