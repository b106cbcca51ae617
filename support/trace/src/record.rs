//! The record as JSON. Programs rely on these fields: add to them, but never rename or remove one.

use serde_json::{Value, json};
use warpwise_emulator::trace::{Access, Block, Ending, Step, Trace};
use warpwise_emulator::{AccessKind, Element, Finding, Label, Location};
use warpwise_findings::{Place, name_shared_array};
use warpwise_ptx::Type;

use crate::buffers::{self, View};
use crate::listing::{Line, Listing};
use crate::numbers;

const VERSION: u32 = 1;
const PRINTED_BYTES: usize = 4096;

struct Record<'t, 'a> {
    listing: Listing<'a>,
    views: Vec<View<'t>>,
}

pub fn of<'a>(
    trace: &Trace,
    title: &str,
    left_out: &[String],
    place_of: &dyn Fn(&Location) -> Place<'a>,
) -> Value {
    let labels = (trace.findings.iter()).flat_map(|(finding, _): &(Finding, _)| &finding.labels);
    let locations = (trace.steps.iter().map(|step: &Step| &step.location))
        .chain(labels.map(|label: &Label| &label.location));
    let listing: Listing = Listing::new(locations, place_of);
    let views: Vec<View> = buffers::views(trace, &listing, place_of);
    let record: Record = Record { listing, views };

    let block = |block: &Block| json!({ "index": block.index, "cut_after": block.cut_after });
    let finding = |(finding, steps): &(Finding, Vec<Option<usize>>)| {
        let mut finding: Finding = finding.clone();
        name_shared_array(&mut finding, place_of);
        record.finding(&finding, steps)
    };
    let printed: String = match trace.printed.split_at_checked(PRINTED_BYTES) {
        Some((first, [_, ..])) => format!("{}…", String::from_utf8_lossy(first)),
        _ => String::from_utf8_lossy(&trace.printed).into(),
    };
    json!({
        "version": VERSION,
        "title": title,
        "kernel": record.listing.kernel(&trace.kernel).map_or(&*trace.kernel, |(name, _)| name),
        "grid": trace.grid,
        "block": trace.block,
        "launch": trace.launch,
        "checked": trace.was_checked,
        "left_out": left_out,
        "printed": printed,
        "files": record.listing.to_json(),
        "blocks": trace.blocks.iter().map(block).collect::<Value>(),
        "buffers": record.views.iter().map(View::to_json).collect::<Value>(),
        "steps": trace.steps.iter().map(|step: &Step| record.step(step)).collect::<Value>(),
        "findings": trace.findings.iter().map(finding).collect::<Value>(),
    })
}

impl Record<'_, '_> {
    fn step(&self, step: &Step) -> Value {
        let own: Line = self.listing.line_of(&step.location);
        let only_exits: bool = step.ending == Some(Ending::Exit) && step.accesses.is_empty();
        let (file, line): Line = if only_exits {
            self.listing.end_of(own)
        } else {
            own
        };
        let mut object: Value = json!({
            "block": step.block,
            "warp": step.warp,
            "file": file,
            "line": line,
            "active": step.active,
            "live": step.live,
            "at_barrier": step.at_barrier,
            "barriers": step.barriers,
            "accesses": step.accesses.iter().filter_map(|access: &Access| self.access(access)).collect::<Value>(),
        });
        if step.is_isolated {
            object["isolated"] = true.into();
        }
        let ending: &str = match &step.ending {
            None => return object,
            Some(Ending::Barrier) => "barrier",
            Some(Ending::Print) => "print",
            Some(Ending::Exit) => "exit",
            Some(Ending::Exchange(received)) => {
                let all = || received.iter().copied().map(u64::from);
                let ty: Type = numbers::guess(32, all());
                object["received"] = all().map(|bits: u64| numbers::value(ty, bits)).collect();
                "exchange"
            }
        };
        object["ending"] = ending.into();
        object
    }

    fn access(&self, access: &Access) -> Option<Value> {
        let buffer: usize = self
            .views
            .iter()
            .position(|view: &View| view.shows(access))?;
        let (view, cost) = (&self.views[buffer], &access.cost);
        let mut object: Value = json!({
            "buffer": buffer,
            "kind": match access.kind {
                AccessKind::Load => "load",
                AccessKind::Store => "store",
                AccessKind::Atomic => "atomic",
            },
            "lanes": access.lanes,
            "cells": access.offsets.iter().map(|offset: &u64| offset / view.cell_bytes()).collect::<Value>(),
            "width": u64::from(access.bytes) / view.cell_bytes(),
            "values": view.values(&access.after),
        });
        if access.kind != AccessKind::Load {
            object["before"] = view.values(&access.before);
        }
        for (name, count) in [
            (
                "sectors",
                cost.global_load_sectors + cost.global_store_sectors,
            ),
            (
                "fewest_sectors",
                cost.fewest_load_sectors + cost.fewest_store_sectors,
            ),
            ("bank_conflicts", cost.shared_bank_conflicts),
            ("collisions", cost.atomic_collisions),
        ] {
            if count > 0 {
                object[name] = count.into();
            }
        }
        Some(object)
    }

    fn finding(&self, finding: &Finding, steps: &[Option<usize>]) -> Value {
        let part = |(label, step): (&Label, &Option<usize>)| {
            let (file, line): Line = self.listing.line_of(&label.location);
            json!({
                "block": label.thread.block,
                "thread": label.thread.index,
                "action": label.action,
                "file": file,
                "line": line,
                "step": step,
            })
        };
        let place: Option<(usize, u64)> = finding.element.as_ref().and_then(|element: &Element| {
            (0..)
                .zip(&self.views)
                .find_map(|(buffer, view): (usize, &View)| {
                    Some((buffer, view.cell_at(element.address)?))
                })
        });
        json!({
            "kind": finding.kind.name(),
            "message": finding.message,
            "cure": finding.cure,
            "repeats": finding.repeats,
            "buffer": place.map(|(buffer, _): (usize, u64)| buffer),
            "cell": place.map(|(_, cell): (usize, u64)| cell),
            "threads": finding.labels.iter().zip(steps).map(part).collect::<Value>(),
        })
    }
}
