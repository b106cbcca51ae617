use std::error::Error;

use cust::memory::DeviceBuffer;
use image::ColorType;
use kernels::julia::julia;
use warpwise::{Gpu, Kernels, Launch, grid_over, include_kernels};

const C: [f32; 2] = [-0.8, 0.156];
const BLOCK: (u32, u32) = (16, 16);

fn main() -> Result<(), Box<dyn Error>> {
    let gpu: Gpu = Gpu::open()?;
    let pixels: Vec<[u8; 3]> = draw(&gpu, 1200, 750)?;
    image::save_buffer(
        "julia.png",
        pixels.as_flattened(),
        1200,
        750,
        ColorType::Rgb8,
    )?;
    println!("Wrote julia.png ({})", gpu.name());
    Ok(())
}

fn draw(gpu: &Gpu, width: u32, height: u32) -> warpwise::Result<Vec<[u8; 3]>> {
    let kernels: Kernels = gpu.load(include_kernels!("kernels"))?;
    let mut pixels: DeviceBuffer<[u8; 3]> = DeviceBuffer::zeroed((width * height) as usize)?;

    let launch: Launch = kernels.launch(grid_over(width, height, BLOCK), BLOCK);
    julia(launch, C, (&mut pixels, width, height))?;
    Ok(pixels.as_host_vec()?)
}

#[cfg(test)]
mod tests {
    use kernels::julia::colour;

    use super::*;

    // No multiple of the block, since mistakes hide at the edges.
    const WIDTH: u32 = 75;
    const HEIGHT: u32 = 50;

    /// On a GPU if there is one.
    #[test]
    fn agrees_with_the_cpu() -> warpwise::Result<()> {
        let pixels = draw(&Gpu::open()?, WIDTH, HEIGHT)?;
        let expected = (0..WIDTH * HEIGHT).map(|i| colour(C, i % WIDTH, i / WIDTH, WIDTH, HEIGHT));
        let differing = expected.zip(&pixels).filter(|(a, b)| a != *b).count();
        // A GPU rounds `a * b + c` once and a CPU twice, and the set's border magnifies that.
        assert!(differing < pixels.len() / 20, "{differing} pixels differ");
        Ok(())
    }

    /// Always on the emulator, which watches every access.
    #[test]
    fn has_no_race() {
        warpwise::check(|gpu| {
            draw(gpu, WIDTH, HEIGHT)?;
            Ok(())
        });
    }
}
