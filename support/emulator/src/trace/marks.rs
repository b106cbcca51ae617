//! Finding the steps that a finding speaks of.

use super::{Access, Buffer, Step, Trace};
use crate::lanes::{self, LANES, has};
use crate::{Element, Finding, FindingKind, Label, Location};

/// One thread's part in a finding.
#[derive(Clone)]
pub struct Mark {
    /// `blockIdx`
    pub block: [u32; 3],
    thread: usize,
    location: Location,
    /// What a racing thread uses.
    address: Option<u64>,
}

impl Mark {
    /// One for each label. `shape` is that of a block.
    pub fn all_of(finding: &Finding, [width, height, _]: [u32; 3]) -> impl Iterator<Item = Self> {
        let is_clash: bool = matches!(finding.kind, FindingKind::Race | FindingKind::MissingFence);
        let element: Option<&Element> = finding.element.as_ref().filter(|_| is_clash);
        finding.labels.iter().map(move |label: &Label| {
            let [x, y, z]: [u32; 3] = label.thread.index;
            Self {
                block: label.thread.block,
                thread: (x + width * (y + height * z)) as usize,
                location: label.location.clone(),
                address: element.map(|element: &Element| element.address),
            }
        })
    }

    /// Whether a step of the mark's block has its thread on its line.
    pub fn is_near(&self, step: &Step) -> bool {
        step.warp == self.thread / LANES
            && has(step.active, self.thread % LANES)
            && step.location.is_on_line_of(&self.location)
    }

    pub fn is_in(&self, step: &Step, buffers: &[Buffer]) -> bool {
        let Some(address) = self.address else {
            return self.is_near(step);
        };
        let uses_it = |access: &Access| {
            let mut parts = lanes::each(access.lanes).zip(&access.offsets);
            access.ptx_line == self.location.ptx_line
                && parts.any(|(lane, offset): (usize, &u64)| {
                    let start: u64 = buffers[access.buffer].address + offset;
                    lane == self.thread % LANES
                        && (start..start + u64::from(access.bytes)).contains(&address)
                })
        };
        step.warp == self.thread / LANES && step.accesses.iter().any(uses_it)
    }

    fn steps(&self, trace: &Trace) -> Vec<usize> {
        let those = |holds: &dyn Fn(&Step) -> bool| -> Vec<usize> {
            let is_own = |step: &Step| trace.blocks[step.block].index == self.block && holds(step);
            (0..trace.steps.len())
                .filter(|&number: &usize| is_own(&trace.steps[number]))
                .collect()
        };
        // A narrow access may race with the far end of a wide one, whose address the finding has.
        Some(those(&|step: &Step| self.is_in(step, &trace.buffers)))
            .filter(|steps: &Vec<usize>| !steps.is_empty())
            .unwrap_or_else(|| {
                those(&|step: &Step| self.is_near(step) && !step.accesses.is_empty())
            })
    }
}

/// The step of each label. A fault is the last thing that its threads do.
pub fn steps_of(finding: &Finding, is_fault: bool, trace: &Trace) -> Vec<Option<usize>> {
    let candidates: Vec<Vec<usize>> = Mark::all_of(finding, trace.block)
        .map(|mark: Mark| mark.steps(trace))
        .collect();
    if let [later, earlier] = &candidates[..]
        && finding.kind == FindingKind::Race
        && let Some(pair) = unordered_pair(later, earlier, &trace.steps)
    {
        return pair.map(Some).into();
    }
    let choose = |steps: &Vec<usize>| {
        if is_fault {
            steps.last()
        } else {
            steps.first()
        }
        .copied()
    };
    candidates.iter().map(choose).collect()
}

/// In a loop the same threads use the same cell many times. These two have no barrier between them.
fn unordered_pair(later: &[usize], earlier: &[usize], steps: &[Step]) -> Option<[usize; 2]> {
    later.iter().find_map(|&second: &usize| {
        let before: usize = earlier.partition_point(|&first: &usize| first <= second);
        let first: usize = *earlier[..before].last()?;
        let (one, other): (&Step, &Step) = (&steps[first], &steps[second]);
        (one.block != other.block || one.barriers == other.barriers).then_some([second, first])
    })
}
