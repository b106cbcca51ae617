//! Noticing a buffer of one type of number that a kernel takes for another.

use std::collections::BTreeMap;

use warpwise_ptx::Type;

use super::report::Report;
use super::step::{Actor, Step};
use crate::job::Job;
use crate::lanes;
use crate::memory::{Buffer, Footprint};
use crate::{Finding, FindingKind};

/// By the buffer's address: the first access that does not fit, or `None` once one has.
#[derive(Default)]
pub struct Numbers(BTreeMap<u64, Option<(Actor, Type)>>);

impl Numbers {
    pub fn touch(&mut self, step: &Step, buffer: &Buffer, footprint: &Footprint) {
        let (Some(held), Some(access)) = (buffer.number_type, step.op().access()) else {
            return;
        };
        let splits = |lane: usize| !footprint.addresses[lane].is_multiple_of(held.bytes().into());
        // Compilers move floats as plain bits, and make an access wider or narrower as they please.
        // Any data may be read as bytes, or given as bytes.
        let misfits: bool = match access.ty {
            _ if held.bits() == 8 || access.ty.bits() == 8 => false,
            Type::Float(_) => access.ty != held,
            ty if ty.bits() >= held.bits() => false,
            _ if step.origin().vector_length > 1 => false,
            _ if !lanes::each(footprint.lanes).any(splits) => return,
            _ => true,
        };
        if misfits {
            let first = || Some((step.actor(lanes::first(footprint.lanes)), access.ty));
            self.0.entry(buffer.base()).or_insert_with(first);
        } else {
            self.0.insert(buffer.base(), None);
        }
    }

    pub fn report(self, job: &Job, report: &mut Report) {
        for buffer in job.device.memory.buffers() {
            let (Some(&Some((actor, used))), Some(held), Some(name)) =
                (self.0.get(&buffer.base()), buffer.number_type, &buffer.name)
            else {
                continue;
            };
            let (held, used): (String, String) = (plural(held), plural(used));
            report.add((FindingKind::OtherType, [actor.pc; 2]), 0, || {
                let message: String =
                    format!("`{name}` holds {held}, but the kernel takes it for {used}");
                let cure: &str = "give the buffer the type that the kernel's parameter points to";
                Finding::new(FindingKind::OtherType, message, cure)
                    .with(actor.label(job, format!("uses {used}")))
            });
        }
    }
}

fn plural(ty: Type) -> String {
    match ty {
        Type::Float(bits) => format!("`f{bits}`s"),
        Type::Bits(bits) => format!("numbers of {bits} bits"),
        _ => format!("integers of {} bits", ty.bits()),
    }
}
