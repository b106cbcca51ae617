//! Spheres and rays. Every ray runs along z, and the larger z is the nearer.

use core::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};
use warpwise_kit::prelude::*;

use crate::pixel::pixel;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, DeviceCopy)]
#[repr(C)]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
    /// Red, green and blue, from 0 to 1.
    pub colour: Vec3,
}

// The host, these kernels and the C kernels all read the same bytes. Both builds check this.
const _: () = {
    assert!(size_of::<Sphere>() == 28 && align_of::<Sphere>() == 4);
    assert!(offset_of!(Sphere, radius) == 12 && offset_of!(Sphere, colour) == 16);
};

impl Sphere {
    /// How far in front of the centre the ray through `point` meets the surface, if it does.
    pub fn hit(&self, point: Vec2) -> Option<f32> {
        let distance_squared = point.distance_squared(self.centre.xy());
        let radius_squared = self.radius * self.radius;
        (distance_squared < radius_squared)
            .then(|| GpuFloat::sqrt(radius_squared - distance_squared))
    }
}

/// One pixel's ray, and the nearest surface that it has met so far.
#[derive(Clone, Copy)]
pub struct Ray {
    pub point: Vec2,
    depth: f32,
    colour: Vec3,
}

impl Ray {
    /// Rows count down from the top of the picture. The scene's y counts up from its middle.
    pub fn through(x: u32, row: u32, width: u32, height: u32) -> Self {
        let (x, row, width, height) = (x as i32, row as i32, width as i32, height as i32);
        Self {
            point: Vec2::new(
                (x - width / 2) as f32,
                (height - 1 - row - height / 2) as f32,
            ),
            depth: f32::NEG_INFINITY,
            colour: Vec3::ZERO,
        }
    }

    /// Takes the colour of `sphere` if it is the nearest so far. On a tie the earlier one stays.
    pub fn meet(mut self, sphere: &Sphere) -> Self {
        if let Some(dz) = sphere.hit(self.point)
            && sphere.centre.z + dz > self.depth
        {
            self.depth = sphere.centre.z + dz;
            self.colour = sphere.colour * (dz / sphere.radius);
        }
        self
    }

    pub fn pixel(&self) -> u32 {
        pixel(self.colour)
    }
}
