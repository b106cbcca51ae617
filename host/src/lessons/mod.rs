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
mod matmul;
mod occupancy;
mod pi;
mod pitch;
mod ray_tracer;
mod reduce;
mod scan;
mod shared_memory;
mod softmax;
mod sort;
mod tensor_cores;
mod thread_ids;
mod thrust;
mod transpose;
mod vector_add;

mod element;
mod prelude;
mod product;
mod sizes;
mod tiles;

use warpwise_harness::lab::Lesson;

/// In teaching order.
pub const ALL: &[&Lesson] = &[
    &hello::LESSON,
    &thread_ids::LESSON,
    &vector_add::LESSON,
    &shared_memory::LESSON,
    &histogram::LESSON,
    &dot::LESSON,
    &pi::LESSON,
    &reduce::LESSON,
    &transpose::LESSON,
    &convolution::LESSON,
    &ray_tracer::LESSON,
    &heat::LESSON,
    &adder::LESSON,
    &pitch::LESSON,
    &host_memory::LESSON,
    &devices::LESSON,
    &thrust::LESSON,
    &matmul::LESSON,
    &tensor_cores::LESSON,
    &scan::LESSON,
    &compact::LESSON,
    &sort::LESSON,
    &softmax::LESSON,
    &occupancy::LESSON,
];
