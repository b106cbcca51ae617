//! Gathering instructions into steps, as far as there is room.

use super::marks::Mark;
use super::sight::{Moment, Use, read};
use super::{Access, Block, Buffer, Ending, Plan, Step};
use crate::lanes::{self, LANES, Mask};
use crate::memory::{self, Footprint};
use crate::profile::cost;
use crate::program::{Callee, Op, Pc, Program, SystemCall};
use crate::registers::{Condition, Register};
use crate::{AccessKind, Counters, Location, Space};

/// More would not fit on a screen.
const ACCESSES_A_STEP: usize = 6;
/// So many buffers of so many bytes are kept whole.
const WHOLE_BUFFERS: usize = 16;
const WHOLE_BYTES: u64 = 1024;
/// How many steps past a block's cut are kept for each part in a finding.
const STEPS_A_MARK: u32 = 2;

/// What is left of one block's share of the tape.
struct Track {
    steps: u32,
    words: u64,
    taken: u32,
    /// By warp.
    barriers: [u32; LANES],
    /// Each with the steps that it may still have.
    marks: Vec<(Mark, u32)>,
}

#[derive(Default)]
pub struct Tape {
    pub blocks: Vec<Block>,
    pub buffers: Vec<Buffer>,
    pub steps: Vec<Step>,
    tracks: Vec<Track>,
    /// The block whose turn it is.
    current: usize,
    open: Option<Step>,
    /// The accesses of the open step.
    accessed_at: Vec<Pc>,
    /// Where the open step's exchange leaves its results, and the operation after it.
    awaited: Option<(Register, Pc)>,
}

impl Tape {
    pub(super) fn add_block(&mut self, index: [u32; 3], steps: u32, marks: &[Mark]) {
        let own = marks.iter().filter(|mark: &&Mark| mark.block == index);
        self.blocks.push(Block {
            index,
            cut_after: None,
        });
        self.tracks.push(Track {
            steps,
            words: u64::from(steps) * u64::from(Plan::WORDS_A_STEP),
            taken: 0,
            barriers: [0; LANES],
            marks: own
                .map(|mark: &Mark| (mark.clone(), STEPS_A_MARK))
                .collect(),
        });
    }

    /// Says whether anything more of this block is wanted.
    pub(super) fn start_turn(&mut self, block: usize) -> bool {
        self.current = block;
        self.blocks[block].cut_after.is_none() || !self.tracks[block].marks.is_empty()
    }

    /// The step at which a kernel stops is always worth keeping.
    pub(super) fn end_turn(&mut self, has_faulted: bool) {
        match has_faulted {
            true => self.steps.extend(self.open.take()),
            false => self.close(),
        }
    }

    /// The line of the step that is being recorded, if one is.
    pub fn location(&self) -> Option<&Location> {
        self.open.as_ref().map(|step: &Step| &step.location)
    }

    pub fn note(&mut self, moment: &Moment) {
        let &Moment {
            program,
            pc,
            warp,
            active,
            ..
        }: &Moment = moment;
        self.note_exchanged(moment);
        let op: &Op = &program.code[pc as usize].op;
        // Compilers give a plain jump the line of whatever lies before it.
        if matches!(op, Op::Branch { .. }) && program.code[pc as usize].guard == Condition::ALWAYS {
            return;
        }
        let location: &Location = moment.location();
        let is_access: bool = op.access().is_some() || matches!(op, Op::Texture(_));
        let goes_on: bool = self.open.as_ref().is_some_and(|step: &Step| {
            (step.warp, step.active) == (warp, active)
                && step.ending.is_none()
                && step.location.is_on_line_of(location)
                && !(is_access && self.starts_afresh(step, op, pc))
        });
        if !goes_on {
            self.close();
            self.open_step(moment, location);
        }
        self.tracks[self.current].barriers[warp] += u32::from(matches!(op, Op::Barrier(_)));
        let Some(step) = &mut self.open else { return };
        step.ending = match op {
            Op::Barrier(_) => Some(Ending::Barrier),
            Op::Collective(collective) => {
                self.awaited = collective.into.map(|into: Register| (into, pc + 1));
                Some(Ending::Exchange(Vec::new()))
            }
            Op::Call(call) if matches!(call.callee, Callee::System(SystemCall::Printf)) => {
                Some(Ending::Print)
            }
            Op::Exit if moment.registers.test(program.code[pc as usize].guard) & active != 0 => {
                Some(Ending::Exit)
            }
            _ => None,
        };
    }

    /// Whether an access is of the next round of a loop, which the compiler may have unrolled.
    fn starts_afresh(&self, step: &Step, op: &Op, pc: Pc) -> bool {
        let has_stored: bool =
            (step.accesses.last()).is_some_and(|last: &Access| last.kind == AccessKind::Store);
        step.accesses.len() >= ACCESSES_A_STEP
            || self.accessed_at.contains(&pc)
            || has_stored && op.access_kind() == AccessKind::Load
    }

    fn note_exchanged(&mut self, moment: &Moment) {
        if let (Some((register, next)), Some(step)) = (self.awaited.take(), &mut self.open)
            && (step.warp, step.active, next) == (moment.warp, moment.active, moment.pc)
        {
            let value = |lane: usize| moment.registers.read(register)[lane] as u32;
            step.ending = Some(Ending::Exchange(
                lanes::each(step.active).map(value).collect(),
            ));
        }
    }

    fn open_step(&mut self, moment: &Moment, location: &Location) {
        let track: &mut Track = &mut self.tracks[self.current];
        let is_isolated: bool = track.taken == track.steps || track.words == 0;
        if is_isolated {
            self.blocks[self.current].cut_after = Some(track.taken);
            if track.marks.is_empty() {
                return;
            }
        }
        let step: Step = Step {
            block: self.current,
            warp: moment.warp,
            location: location.clone(),
            active: moment.active,
            live: moment.live,
            at_barrier: moment.at_barrier,
            barriers: track.barriers[moment.warp],
            is_isolated,
            accesses: Vec::new(),
            ending: None,
        };
        track.taken += u32::from(!is_isolated);
        let may_matter: bool = track
            .marks
            .iter()
            .any(|(mark, _): &(Mark, u32)| mark.is_near(&step));
        self.open = (!is_isolated || may_matter).then_some(step);
    }

    fn close(&mut self) {
        self.accessed_at.clear();
        let Some(step) = self.open.take() else { return };
        let mut is_wanted: bool = !step.is_isolated;
        for (mark, left) in &mut self.tracks[self.current].marks {
            if step.is_isolated && *left > 0 && mark.is_in(&step, &self.buffers) {
                (*left, is_wanted) = (*left - 1, true);
            }
        }
        self.steps.extend(is_wanted.then_some(step));
    }

    /// To be called before an access takes effect.
    pub fn meet(&mut self, buffer: &memory::Buffer) -> usize {
        let known = self
            .buffers
            .iter()
            .position(|one: &Buffer| one.address == buffer.base());
        known.unwrap_or_else(|| {
            let is_whole: bool = buffer.space != Space::Shared
                && buffer.bytes() <= WHOLE_BYTES
                && self.buffers.len() < WHOLE_BUFFERS;
            self.buffers.push(Buffer {
                name: buffer.name.clone(),
                space: buffer.space,
                address: buffer.base(),
                bytes: buffer.bytes(),
                element_bytes: buffer.element_bytes,
                number_type: buffer.number_type,
                parameter: None,
                initial: read(
                    buffer,
                    buffer.base(),
                    if is_whole { buffer.bytes() } else { 0 },
                ),
            });
            self.buffers.len() - 1
        })
    }

    /// `uses` are all of one buffer. `pcs` are the access's own and the one that is blamed for it.
    pub fn note_access(
        &mut self,
        program: &Program,
        [pc, blamed]: [Pc; 2],
        kind: AccessKind,
        footprint: &Footprint,
        uses: &[Use],
    ) {
        let buffer: &memory::Buffer = uses[0].buffer;
        let lanes: Mask = uses.iter().map(|one: &Use| 1 << one.lane).sum();
        let access: Access = Access {
            buffer: self.meet(buffer),
            kind,
            ptx_line: program.origins[blamed as usize].location.ptx_line,
            ty: program.code[pc as usize]
                .op
                .access()
                .map(|access| access.ty),
            lanes,
            bytes: footprint.bytes,
            offsets: (uses.iter())
                .map(|one: &Use| footprint.addresses[one.lane] - buffer.base())
                .collect(),
            before: uses
                .iter()
                .flat_map(|one: &Use| &one.before)
                .copied()
                .collect(),
            after: uses
                .iter()
                .flat_map(|one: &Use| &one.after)
                .copied()
                .collect(),
            cost: match buffer.space {
                Space::Const => Counters::default(),
                space => cost::of_access(space, kind, footprint, lanes),
            },
        };
        // A narrow value takes as much room in the record as a word.
        let unit: u32 = access
            .ty
            .map_or(4, |ty: warpwise_ptx::Type| ty.bytes().min(4));
        let unit: u32 = unit.min(buffer.element_bytes.unwrap_or(4));
        let words: &mut u64 = &mut self.tracks[self.current].words;
        *words = words.saturating_sub(u64::from(
            lanes.count_ones() * footprint.bytes.div_ceil(unit),
        ));
        self.accessed_at.push(pc);
        if let Some(step) = &mut self.open {
            step.accesses.push(access);
        }
    }
}
