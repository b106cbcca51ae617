//! Texture fetches.

use super::route::Intent;
use super::warp::Executor;
use crate::Space;
use crate::compute::Integer;
use crate::job::Run;
use crate::lanes::{self, Mask, Row, mask_of};
use crate::memory::Footprint;
use crate::program::{Fetch, Pc};

impl Executor<'_, '_> {
    /// Texels out of range read as zero, as do the channels that a texture lacks.
    pub fn fetch(&mut self, pc: Pc, lanes: Mask, fetch: &Fetch) -> Run {
        let (handles, indices) = (
            *self.warp.registers.read(fetch.texture),
            *self.warp.registers.read(fetch.index),
        );
        for (handle, alike) in lanes::groups(&handles, lanes) {
            let Some(texture) = self.job.device.textures.get(&handle) else {
                return Err(self.unknown_texture(pc, alike, handle).into());
            };

            let index = |lane: usize| indices[lane] as i32 as u64;
            let inside = alike & mask_of(|lane| index(lane) < texture.texels);
            let present = fetch.channels.len().min(texture.channels as usize);
            for (channel, &register) in fetch.channels.iter().enumerate() {
                let zeroed = if channel < present {
                    alike & !inside
                } else {
                    alike
                };
                if zeroed != 0 {
                    self.warp.registers.write(register, &Row::default(), zeroed);
                }
            }
            if inside != 0 {
                let bytes = 4 * texture.channels;
                let offsets = Row::from_fn(|lane| index(lane).wrapping_mul(bytes.into()));
                let footprint =
                    Footprint::new(None, &offsets, texture.address as i64, bytes, inside);
                let intent = Intent::plain_load(pc, Some(Space::Global));
                self.reach(
                    intent,
                    &footprint,
                    #[inline(always)]
                    |this, target, footprint| {
                        this.load_elements(
                            target,
                            footprint,
                            Integer::WORD,
                            &fetch.channels[..present],
                        );
                    },
                )?;
            }
        }
        Ok(())
    }
}
