//! Texture fetches.

use super::route::{Intent, Target};
use super::warp::Executor;
use crate::compute::sampling::{self, Corner, Surroundings, Texels};
use crate::compute::texel::{Channel, Term};
use crate::job::Run;
use crate::lanes::{self, Mask, Row, vectorised};
use crate::memory::{Footprint, Geometry, Texture};
use crate::program::{Fetch, Pc};
use crate::registers::{Register, Registers, Source};
use crate::{Finding, FindingKind, Space};

/// A fetch from one texture.
#[derive(Clone, Copy)]
struct Request<'r> {
    pc: Pc,
    texture: &'r Texture,
    /// A register for each channel that the texture has.
    into: &'r [Register],
    /// What lanes outside the texture get, if not zero.
    border: Option<&'r [u32; 4]>,
}

impl<'a> Executor<'a, '_> {
    pub fn fetch(&mut self, pc: Pc, lanes: Mask, fetch: &Fetch) -> Run {
        let handles: Row = *self.warp.registers.read(fetch.texture);
        for (handle, alike) in lanes::groups(&handles, lanes) {
            let texture: &Texture = match self.job.device.textures.get(&handle) {
                Some(texture) if fetch.geometry.reads(texture.geometry) => texture,
                Some(texture) => return Err(self.wrong_fetch(pc, alike, fetch, texture).into()),
                None => return Err(self.unknown_texture(pc, alike, handle).into()),
            };
            let present: usize = fetch.channels.len().min(texture.format.channels as usize);
            let (into, absent): (&[Register], &[Register]) = fetch.channels.split_at(present);
            let request: Request = Request {
                pc,
                texture,
                into,
                border: (!fetch.is_by_index).then_some(&texture.sampling.border),
            };
            let [x, y, z]: [Source; 3] = fetch.coordinates;
            let registers: &Registers = &self.warp.registers;
            let coordinates: [&Row; 3] = [registers.read(x), registers.read(y), registers.read(z)];
            if fetch.is_by_index {
                self.take_texels(request, alike, &Texels::by_index(texture, coordinates))?;
            } else if texture.sampling.is_filtered {
                self.blend_texels(
                    request,
                    alike,
                    &sampling::surroundings(texture, coordinates),
                )?;
            } else {
                self.take_texels(request, alike, &sampling::nearest(texture, coordinates))?;
            }
            for &register in absent {
                self.warp.registers.write(register, &Row::default(), alike);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn take_texels(&mut self, request: Request, lanes: Mask, texels: &Texels) -> Run {
        self.load_texels(request, lanes, texels)?;
        let channel: Channel = Channel::of(request.texture);
        if channel.is_converted() {
            for &register in request.into {
                let values: Row = converted(channel, self.warp.registers.read(register));
                self.warp.registers.write(register, &values, lanes);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn blend_texels(&mut self, request: Request, lanes: Mask, around: &Surroundings) -> Run {
        let mut weights: [Row; 8] = Default::default();
        let mut channels: [[Row; 8]; 4] = Default::default();
        for number in 0..around.corners {
            let corner: Corner = sampling::corner(request.texture, around, number);
            self.load_texels(request, lanes & corner.users, &corner.texels)?;
            weights[number] = corner.weights;
            for (corners, &register) in channels.iter_mut().zip(request.into) {
                corners[number].assign(self.warp.registers.read(register), corner.users);
            }
        }
        let weights: &[Row] = &weights[..around.corners];
        for (corners, &register) in channels.iter().zip(request.into) {
            let values: Row = blended(Channel::of(request.texture), corners, weights, lanes);
            self.warp.registers.write(register, &values, lanes);
        }
        Ok(())
    }

    /// Leaves their bits in the request's registers.
    #[inline(always)]
    fn load_texels(&mut self, request: Request, lanes: Mask, texels: &Texels) -> Run {
        let Request {
            pc,
            texture,
            into,
            border,
        }: Request = request;
        let channel: Channel = Channel::of(texture);
        let (inside, outside): (Mask, Mask) = (lanes & texels.inside, lanes & !texels.inside);
        if outside != 0 {
            for (&register, &colour) in into.iter().zip(border.unwrap_or(&[0; 4])) {
                let bits: Row = Row::splat(channel.border(colour).into());
                self.warp.registers.write(register, &bits, outside);
            }
        }
        if inside == 0 {
            return Ok(());
        }
        let (start, bytes): (i64, u32) = (texture.address as i64, texture.format.bytes());
        self.reach(
            Intent::plain_load(pc, Some(Space::Global)),
            &Footprint::new(None, &texels.offsets, start, bytes, inside),
            #[inline(always)]
            |this: &mut Self, target: Target<'a>, footprint: &Footprint| {
                this.load_elements(target, footprint, channel.integer(), into);
            },
        )
    }

    #[cold]
    fn unknown_texture(&self, pc: Pc, lanes: Mask, handle: u64) -> Finding {
        let message: String = format!("{handle:#x} is not a texture object");
        let cure: &str = "create the texture object before the launch, and destroy it afterwards";
        Finding::new(FindingKind::OutOfBounds, message, cure).with(self.label(
            pc,
            lanes,
            "fetches from it",
        ))
    }

    /// A GPU gives zeros.
    #[cold]
    fn wrong_fetch(&self, pc: Pc, lanes: Mask, fetch: &Fetch, texture: &Texture) -> Finding {
        let ((used, _), (right, what)): ((&str, &str), (&str, &str)) =
            (function_for(fetch.geometry), function_for(texture.geometry));
        let message: String = format!("`{used}` cannot read {what}");
        Finding::new(
            FindingKind::OutOfBounds,
            message,
            format!("read it with `{right}`"),
        )
        .with(self.label(pc, lanes, "fetches from it"))
    }
}

/// CUDA C's function for a geometry, and the textures that have it.
fn function_for(geometry: Geometry) -> (&'static str, &'static str) {
    match geometry {
        Geometry::Linear => ("tex1Dfetch", "a texture over linear memory"),
        Geometry::Line => ("tex1D", "a texture over a 1-D array"),
        Geometry::Plane => ("tex2D", "a 2-D texture"),
        Geometry::Volume => ("tex3D", "a 3-D texture"),
        Geometry::LayeredLine => ("tex1DLayered", "a layered 1-D texture"),
        Geometry::LayeredPlane => ("tex2DLayered", "a layered 2-D texture"),
    }
}

vectorised! {
    fn converted(channel: Channel, texels: &Row) -> Row {
        Row::from_fn(|lane: usize| channel.convert(texels[lane] as u32).into())
    }
}

vectorised! {
    fn blended(channel: Channel, corners: &[Row], weights: &[Row], lanes: Mask) -> Row {
        let (mut values, mut terms): (Row, [Term; 8]) = Default::default();
        for lane in lanes::each(lanes) {
            for ((term, texels), weights) in terms.iter_mut().zip(corners).zip(weights) {
                *term = (texels[lane] as u32, weights[lane] as u32);
            }
            values[lane] = channel.blend(&terms[..weights.len()]).into();
        }
        values
    }
}
