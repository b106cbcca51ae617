//! Finding the memory that an access goes to, and showing the access to the tools.

use super::warp::Executor;
use crate::job::Run;
use crate::lanes;
use crate::memory::{self, Buffer, Footprint, LOCAL_WINDOW};
use crate::program::{Access, Order, Pc};
use crate::registers::Register;
use crate::{AccessKind, Space};

/// The memory that an access goes to.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Buffer(&'a Buffer),
    Local,
}

impl<'a> Target<'a> {
    pub fn buffer(self) -> Option<&'a Buffer> {
        match self {
            Self::Buffer(buffer) => Some(buffer),
            Self::Local => None,
        }
    }
}

/// An access, as far as it is the same for all lanes.
#[derive(Clone, Copy)]
pub struct Intent {
    pub pc: Pc,
    pub kind: AccessKind,
    /// `None` for a generic address.
    pub space: Option<Space>,
    pub order: Order,
    /// Whether it is an add that may be held back.
    pub is_count: bool,
}

impl<'a> Executor<'a, '_> {
    /// Calls `act` on the whole warp if all its lanes go to one buffer, or else lane by lane.
    #[inline(always)]
    pub fn reach(
        &mut self,
        intent: Intent,
        footprint: &Footprint,
        act: impl Fn(&mut Self, Target<'a>, &Footprint),
    ) -> Run {
        if self.watchers.tape.is_some() {
            return self.reach_on_tape(intent, footprint, &act);
        }
        if let Some(profiler) = &mut self.watchers.profiler {
            profiler.access(intent.pc, intent.kind, intent.space, self.block, footprint);
        }
        let Some(target) = self.target(intent, footprint) else {
            return self.reach_by_lane(intent, footprint, &act);
        };
        self.prepare(intent, target, footprint)?;
        act(self, target, footprint);
        Ok(())
    }

    #[cold]
    fn reach_by_lane(
        &mut self,
        intent: Intent,
        footprint: &Footprint,
        act: &dyn Fn(&mut Self, Target<'a>, &Footprint),
    ) -> Run {
        for lane in lanes::each(footprint.lanes) {
            let footprint = footprint.only(lane);
            let target = self
                .target(intent, &footprint)
                .or_else(|| self.overhung(intent, &footprint))
                .ok_or_else(|| self.bad_access(intent, &footprint))?;
            self.prepare(intent, target, &footprint)?;
            act(self, target, &footprint);
        }
        Ok(())
    }

    /// What must come before an access that is in order.
    #[inline(always)]
    fn prepare(&mut self, intent: Intent, target: Target, footprint: &Footprint) -> Run {
        if let Target::Buffer(buffer) = target
            && (matches!(intent.order, Order::Release(_))
                || self.held_adds.are_for(buffer) && !intent.is_count)
        {
            self.held_adds.settle();
        }
        if self.watchers.checker.is_some() {
            self.note_reach(intent, target, footprint);
            self.show_access(intent.pc, target, footprint)?;
        }
        Ok(())
    }

    /// An atomic on a buffer's last byte is made of one on a word that reaches past it. On a GPU
    /// every allocation has room for that.
    fn overhung(&self, intent: Intent, footprint: &Footprint) -> Option<Target<'a>> {
        let address: u64 = footprint.first();
        let buffer: &Buffer = memory::find(self.buffers(Space::of(address)), address)?;
        let is_allowed: bool = self.job.program.code[intent.pc as usize]
            .op
            .may_be_widened()
            && footprint.is_aligned
            && intent.may_reach(buffer.space)
            && buffer.end() - address < 4;
        is_allowed.then_some(Target::Buffer(buffer))
    }

    /// `None` unless the access is in order and all its lanes go to the same target.
    #[inline(always)]
    pub fn target(&self, intent: Intent, footprint: &Footprint) -> Option<Target<'a>> {
        let first = footprint.first();
        let each_lane = |holds: &dyn Fn(usize, u64) -> bool| {
            lanes::each(footprint.lanes).all(|lane| holds(lane, footprint.addresses[lane]))
        };
        let bytes = u64::from(footprint.bytes);
        if !footprint.is_aligned {
            return None;
        } else if Space::of(first) == Space::Local {
            let ends = self.warp.registers.read(Register::FRAME_END);
            let fits = |lane, address: u64| {
                address.wrapping_sub(LOCAL_WINDOW).saturating_add(bytes) <= ends[lane]
            };
            return (intent.may_reach(Space::Local) && each_lane(&fits)).then_some(Target::Local);
        }
        let buffer = memory::find(self.buffers(Space::of(first)), first)?;
        if !intent.may_reach(buffer.space) || !footprint.lies_in(buffer) {
            return None;
        }
        if self.job.is_heap(buffer) {
            let heap = self.job.heap()?;
            each_lane(&|_, address| heap.holds(address, bytes)).then_some(())?;
        }
        Some(Target::Buffer(buffer))
    }

    #[inline(always)]
    pub fn buffers(&self, space: Space) -> &'a [Buffer] {
        match space {
            Space::Shared => self.shared,
            Space::Param => &self.job.params,
            Space::Global | Space::Const => self.job.device.memory.buffers(),
            Space::Local => &[],
        }
    }
}

impl Intent {
    #[inline(always)]
    pub fn new(pc: Pc, kind: AccessKind, &Access { space, order, .. }: &Access) -> Self {
        Self {
            pc,
            kind,
            space,
            order,
            is_count: false,
        }
    }

    pub fn plain_load(pc: Pc, space: Option<Space>) -> Self {
        Self {
            pc,
            kind: AccessKind::Load,
            space,
            order: Order::Weak,
            is_count: false,
        }
    }

    #[inline(always)]
    pub fn may_reach(self, space: Space) -> bool {
        let is_allowed = match space {
            Space::Global | Space::Shared => true,
            Space::Local => self.kind != AccessKind::Atomic,
            Space::Const | Space::Param => self.kind == AccessKind::Load,
        };
        // On a GPU too, constants can be read through a global address.
        let is_meant = |stated| stated == space || (stated, space) == (Space::Global, Space::Const);
        is_allowed && self.space.is_none_or(is_meant)
    }
}
