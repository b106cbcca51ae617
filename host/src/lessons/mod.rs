//! The host side of each lesson. Read one beside the `main` of its original.

mod adder;
mod convolution;
mod devices;
mod dot;
mod heat;
mod hello;
mod histogram;
mod host_memory;
mod matmul;
mod pi;
mod pitch;
mod ray_tracer;
mod reduce;
mod shared_memory;
mod tensor_cores;
mod thread_ids;
mod thrust;
mod transpose;
mod vector_add;

mod element;
mod prelude;
mod product;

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
    &matmul::LESSON,
    &tensor_cores::LESSON,
];
