//! What to call each buffer, and how to divide it into cells.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};
use warpwise_emulator::trace::{Access, Buffer, Step, Trace};
use warpwise_emulator::{Location, Space};
use warpwise_findings::{Place, shared_array_name};
use warpwise_ptx::Type;
use warpwise_source::{Function, Item, Language};

use crate::listing::Listing;
use crate::numbers::{self, bits_of};

/// For the name of a shared array. Each may cost a reading of its file.
const USES_SEARCHED: usize = 16;

/// A buffer as numbers of one type. One that is carved into arrays of several widths has several.
pub struct View<'t> {
    index: usize,
    buffer: &'t Buffer,
    name: String,
    ty: Type,
    is_guess: bool,
    /// The bytes that its accesses lie in.
    reach: Range<u64>,
}

pub fn views<'t, 'a>(
    trace: &'t Trace,
    listing: &Listing,
    place_of: &dyn Fn(&Location) -> Place<'a>,
) -> Vec<View<'t>> {
    let parameters: Vec<String> = (listing.kernel(&trace.kernel))
        .and_then(|(name, item): (&str, &Item)| {
            Function::find(&item.text, Language::of(&item.file), name)?.parameter_names()
        })
        .unwrap_or_default();
    let mut uses: Vec<Vec<(&Step, &Access)>> = vec![Vec::new(); trace.buffers.len()];
    for step in &trace.steps {
        step.accesses
            .iter()
            .for_each(|access: &Access| uses[access.buffer].push((step, access)));
    }

    let mut views: Vec<View> = Vec::new();
    for (index, (buffer, uses)) in trace.buffers.iter().zip(uses).enumerate() {
        let (steps, accesses): (Vec<&Step>, Vec<&Access>) = uses.into_iter().unzip();
        let parameter: Option<&String> = buffer.parameter.and_then(|at: usize| parameters.get(at));
        let name: String = match &buffer.name {
            Some(name) => shared_array_name(
                name,
                steps
                    .iter()
                    .take(USES_SEARCHED)
                    .map(|step: &&Step| &step.location),
                place_of,
            )
            .unwrap_or(name.clone()),
            None => parameter.cloned().unwrap_or(format!("buffer{}", index + 1)),
        };
        // The host's name for a buffer may be that of something else in the kernel.
        let in_source: &str = parameter
            .filter(|_| !parameters.contains(&name) && buffer.element_bytes.is_none())
            .unwrap_or(&name);
        let kernel = listing
            .kernel(&trace.kernel)
            .map(|(_, item): (&str, &Item)| item);
        let declared: Option<Type> = buffer.number_type.or_else(|| {
            kernel
                .into_iter()
                .chain(listing.items())
                .find_map(|item: &Item| numbers::declared(item, in_source))
        });
        for (ty, is_guess, reach) in types(buffer, declared, &accesses) {
            views.push(View {
                index,
                buffer,
                name: name.clone(),
                ty,
                is_guess,
                reach,
            });
        }
    }
    // In the order of the kernel's parameters, and then shared memory.
    views.sort_by_key(|view: &View| (view.buffer.space == Space::Shared, view.buffer.parameter));
    views
}

fn types(
    buffer: &Buffer,
    declared: Option<Type>,
    accesses: &[&Access],
) -> Vec<(Type, bool, Range<u64>)> {
    let whole: Range<u64> = 0..u64::MAX;
    let is_float = |ty: Type| matches!(ty, Type::Float(_));
    let suits = |ty: &Type| {
        let is_recast = |access: &Access| {
            buffer.number_type.is_none() && !is_float(*ty) && access.ty.is_some_and(is_float)
        };
        accesses
            .iter()
            .all(|access: &&Access| access.bytes >= ty.bytes() && !is_recast(access))
    };
    if let Some(ty) = declared.filter(suits).filter(|_| !accesses.is_empty()) {
        return vec![(ty, false, whole)];
    }

    let width_of = |access: &Access| {
        let element: u32 = 1 << buffer.element_bytes.unwrap_or(8).trailing_zeros().min(3);
        access
            .ty
            .map_or(4, Type::bytes)
            .min(access.bytes)
            .min(element)
    };
    let mut reaches: BTreeMap<u32, Range<u64>> = BTreeMap::new();
    for access in accesses {
        for &offset in &access.offsets {
            let reach: &mut Range<u64> = reaches.entry(width_of(access)).or_insert(offset..offset);
            *reach = reach.start.min(offset)..reach.end.max(offset + u64::from(access.bytes));
        }
    }
    let overlapping = |one: &Range<u64>| {
        (reaches.values())
            .filter(|other: &&Range<u64>| one.start < other.end && other.start < one.end)
            .count()
    };
    if let Some((&narrowest, _)) = reaches.first_key_value()
        && (reaches.len() == 1
            || reaches
                .values()
                .any(|reach: &Range<u64>| overlapping(reach) > 1))
    {
        reaches = [(narrowest, whole)].into();
    }
    let guess = |(width, reach): (u32, Range<u64>)| {
        let own = || {
            accesses
                .iter()
                .filter(|access: &&&Access| reach.contains(&access.offsets[0]))
        };
        let float: Type = Type::Float(8 * width as u8);
        if own().all(|access: &&Access| access.ty == Some(float)) {
            return (float, false, reach);
        }
        let values = own()
            .flat_map(|access: &&Access| access.after.chunks(width as usize))
            .filter_map(bits_of);
        (numbers::guess(8 * width as u8, values), true, reach)
    };
    reaches.into_iter().map(guess).collect()
}

impl View<'_> {
    pub fn shows(&self, access: &Access) -> bool {
        self.index == access.buffer && self.reach.contains(&access.offsets[0])
    }

    /// The cell at `address`, if that is one of this view's.
    pub fn cell_at(&self, address: u64) -> Option<u64> {
        let offset: u64 = address.checked_sub(self.buffer.address)?;
        (offset < self.buffer.bytes && self.reach.contains(&offset))
            .then(|| offset / self.cell_bytes())
    }

    pub fn cell_bytes(&self) -> u64 {
        self.ty.bytes().into()
    }

    pub fn values(&self, bytes: &[Option<u8>]) -> Value {
        let value =
            |cell: &[Option<u8>]| bits_of(cell).map(|bits: u64| numbers::value(self.ty, bits));
        bytes
            .chunks_exact(self.cell_bytes() as usize)
            .map(value)
            .collect()
    }

    pub fn to_json(&self) -> Value {
        let element_bytes: u64 = self.buffer.element_bytes.map_or(0, u64::from);
        let is_whole: bool = self.reach.end == u64::MAX;
        json!({
            "name": self.name,
            "space": self.buffer.space.name(),
            "type": numbers::name_of(self.ty),
            "type_is_guess": self.is_guess,
            "cell_bytes": self.cell_bytes(),
            "cells": self.buffer.bytes / self.cell_bytes(),
            "cells_an_element": (element_bytes / self.cell_bytes()).max(1),
            "initial": self.values(if is_whole { &self.buffer.initial } else { &[] }),
        })
    }
}
