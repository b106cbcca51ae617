//! Keeping an access within the local array that it is meant for.

use super::step::Step;
use crate::job::Run;
use crate::lanes;
use crate::memory::{Footprint, LOCAL_WINDOW};
use crate::program::Slot;
use crate::registers::Register;
use crate::{Element, Finding, FindingKind, Space};

/// Where `address` lies in the array of this step, if that is known.
pub fn element(step: &Step, lane: usize, address: u64) -> Option<Element> {
    let array: Slot = step.origin().array?;
    let start: u64 = array.address(step.registers.read(Register::FRAME_END)[lane]);
    let element_bytes: u32 = step.op().access()?.ty.bytes();
    // A local address has 32 bits.
    let offset: i32 = (address - LOCAL_WINDOW).wrapping_sub(start) as i32;
    Some(Element {
        space: Space::Local,
        buffer: "array".into(),
        address,
        index: offset.div_euclid(element_bytes as i32).into(),
        length: (array.bytes / element_bytes).into(),
        element_bytes,
    })
}

pub fn check_bounds(step: &Step, footprint: &Footprint) -> Run {
    let Some(array) = step.origin().array else {
        return Ok(());
    };
    let strays = |&lane: &usize| {
        let start: u64 = array.address(step.registers.read(Register::FRAME_END)[lane]);
        let offset: u64 = (footprint.addresses[lane] - LOCAL_WINDOW).wrapping_sub(start);
        offset.saturating_add(footprint.bytes.into()) > array.bytes.into()
    };
    let stray: Option<(usize, Element)> = (lanes::each(footprint.lanes).find(strays))
        .and_then(|lane: usize| Some((lane, element(step, lane, footprint.addresses[lane])?)));
    let Some((lane, element)) = stray else {
        return Ok(());
    };
    let (side, cure): (&str, &str) = match element.index {
        ..0 => (
            "before the start",
            "guard the index against falling below zero",
        ),
        _ => ("past the end", "guard the access with `index < length`"),
    };
    let message: String = format!(
        "an access lies {side} of a local array, which has room for {}",
        element.extent()
    );
    let action: String = format!(
        "{} its element {}",
        step.op().access_kind().verb(),
        element.index
    );
    let finding: Finding = Finding {
        element: Some(element),
        ..Finding::new(FindingKind::OutOfBounds, message, cure)
    };
    Err(finding
        .with(step.actor(lane).label(step.job, action))
        .into())
}
