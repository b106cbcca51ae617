//! Instructions in which the lanes of a warp wait for each other and exchange values.
//!
//! The lanes may be at different instructions, so each first offers a value, and then each receives
//! its result from what all have offered.

use super::atomic::Update;
use super::value::Integer;
use crate::Space;
use crate::lanes::{self, ALL, LANES, Mask, Row, has, mask_of};
use crate::memory::POISON;
use crate::registers::{Condition, Predicate, Register, Registers, Source};

pub struct Collective {
    /// The instruction's name with its modifiers, in which the lanes that meet must agree.
    pub name: String,
    /// The lanes to wait for; `None` in the old forms that wait for nobody.
    pub members: Option<Source>,
    /// Whether all 32 lanes must be at this very instruction, as for a matrix that they share.
    pub needs_whole_warp: bool,
    pub exchange: Exchange,
    pub value: Source,
    pub into: Option<Register>,
    pub truth: Option<Predicate>,
}

#[derive(Clone, Copy)]
pub enum Exchange {
    Barrier,
    Shuffle {
        mode: Shuffle,
        lane: Source,
        bounds: Source,
    },
    /// The verdict goes by the lanes that agree and by all that take part.
    Vote {
        condition: Condition,
        verdict: fn(Mask, Mask) -> bool,
    },
    Match {
        int: Integer,
        wants_all: bool,
    },
    Reduce {
        int: Integer,
        update: Update,
    },
}

#[derive(Clone, Copy)]
pub enum Shuffle {
    Up,
    Down,
    Butterfly,
    Index,
}

impl Collective {
    /// Whether lanes at `self` and lanes at `other` can meet at all, if wrongly.
    pub fn matches(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.exchange) == std::mem::discriminant(&other.exchange)
    }

    /// The lanes that `lane` names, or without a mask all.
    pub fn mask(&self, registers: &Registers, lane: usize) -> Mask {
        self.members
            .map_or(ALL, |members: Source| registers.read(members)[lane] as Mask)
    }

    /// The lane whose value `lane` gets, if this is a shuffle.
    pub fn source(&self, registers: &Registers, lane: usize) -> Option<usize> {
        let Exchange::Shuffle {
            mode,
            lane: chosen,
            bounds,
        } = self.exchange
        else {
            return None;
        };
        let [chosen, bounds]: [usize; 2] =
            [chosen, bounds].map(|operand: Source| registers.read(operand)[lane] as usize);
        Some(mode.source(lane, chosen, bounds).unwrap_or(lane))
    }

    /// What a lane gets from one that takes no part. PTX leaves it undefined.
    pub fn nothing_offered() -> Row {
        Row::splat(POISON.into())
    }

    pub fn offer(&self, registers: &Registers, lanes: Mask, offers: &mut Row) {
        if let Exchange::Vote { condition, .. } = self.exchange {
            let ayes = registers.test(condition);
            offers.assign(&Row::from_fn(|lane| has(ayes, lane).into()), lanes);
        } else {
            offers.assign(registers.read(self.value), lanes);
        }
    }

    /// Gives `lanes` their results. The lanes of `present` have made offers.
    pub fn receive(&self, registers: &mut Registers, lanes: Mask, offers: &Row, present: Mask) {
        let members = |lane: usize| self.mask(registers, lane) & present;
        let (mut values, mut truths) = (Row::default(), 0);
        let mut give = |result: &dyn Fn(usize) -> (u64, bool)| {
            for lane in lanes::each(lanes) {
                let (value, truth) = result(lane);
                values[lane] = value;
                truths |= Mask::from(truth) << lane;
            }
        };
        match self.exchange {
            Exchange::Barrier => return,
            Exchange::Shuffle {
                mode,
                lane: chosen,
                bounds,
            } => {
                let (chosen, bounds) = (registers.read(chosen), registers.read(bounds));
                give(&|lane| {
                    let source = mode.source(lane, chosen[lane] as usize, bounds[lane] as usize);
                    (offers[source.unwrap_or(lane)], source.is_some())
                });
            }
            Exchange::Vote { verdict, .. } => {
                let ayes = mask_of(|lane| offers[lane] == 1);
                give(&|lane| {
                    let ayes = ayes & members(lane);
                    (ayes.into(), verdict(ayes, members(lane)))
                });
            }
            Exchange::Match { int, wants_all } => give(&|lane| {
                let alike = members(lane)
                    & mask_of(|other| (offers[other] ^ offers[lane]) & int.mask() == 0);
                let are_all = alike == members(lane);
                (
                    if wants_all && !are_all {
                        0
                    } else {
                        alike.into()
                    },
                    are_all,
                )
            }),
            Exchange::Reduce { int, update } => give(&|lane| {
                let terms = lanes::each(members(lane)).map(|member| offers[member]);
                let total =
                    terms.reduce(|total, term| update.apply(int, Space::Shared, total, [term, 0]));
                (total.unwrap_or(0), true)
            }),
        }
        if let Some(into) = self.into {
            registers.write(into, &values, lanes);
        }
        if let Some(truth) = self.truth {
            registers.set(truth, truths, lanes);
        }
    }
}

impl Shuffle {
    /// The lane that `lane` reads, or `None` if that lies outside its segment of the warp.
    fn source(self, lane: usize, chosen: usize, bounds: usize) -> Option<usize> {
        let (chosen, clamp, segment) = (chosen % LANES, bounds % LANES, (bounds >> 8) % LANES);
        let first = lane & segment;
        let limit = first | clamp & !segment;
        let source = match self {
            Self::Up => return lane.checked_sub(chosen).filter(|&source| source >= limit),
            Self::Down => lane + chosen,
            Self::Butterfly => lane ^ chosen,
            Self::Index => first | chosen & !segment,
        };
        (source <= limit).then_some(source)
    }
}
