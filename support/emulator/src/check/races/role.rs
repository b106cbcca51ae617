use crate::Space;
use crate::compute::Update;
use crate::program::{Op, Order, Scope};

/// What an access does, as far as races go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
    /// An atomic read-modify-write.
    Update,
    /// An atomic compare-and-swap.
    Swap,
    /// A volatile store to what the thread has just read. It can signal, but it is no atomic update.
    Rewrite,
    /// A write to global memory that is atomic only within its block.
    BlockAtomic,
}

use Role::{AtomicRead, AtomicWrite, BlockAtomic, Read, Rewrite, Swap, Write};

impl Role {
    const ALL: &[Self] = &[
        Write,
        Read,
        AtomicRead,
        AtomicWrite,
        Self::Update,
        Swap,
        Rewrite,
        BlockAtomic,
    ];
    pub const COUNT: usize = Self::ALL.len();
    pub const WRITES: &[Self] = &[Write, AtomicWrite, Self::Update, Swap, Rewrite, BlockAtomic];

    /// As far as the instruction tells.
    pub fn of(op: &Op, space: Space) -> Self {
        let is_for_block = |order: Order| {
            matches!(
                order,
                Order::Relaxed(Scope::Block) | Order::Release(Scope::Block)
            )
        };
        match op {
            Op::Load(access, _) if access.order != Order::Weak || access.is_guess => AtomicRead,
            Op::Load(..) | Op::Texture(_) => Read,
            _ if space == Space::Global && op.access().is_some_and(|a| is_for_block(a.order)) => {
                BlockAtomic
            }
            Op::Store(access, _) if access.order == Order::Weak => Write,
            Op::Atomic(atomic) if atomic.update == Update::CompareAndSwap => Swap,
            Op::Atomic(atomic) if atomic.update != Update::Exchange || atomic.old.is_some() => {
                Self::Update
            }
            _ => AtomicWrite,
        }
    }

    pub fn is_atomic(self) -> bool {
        !matches!(self, Read | Write)
    }

    /// The roles that this one races with. A plain read beside a compare-and-swap is let pass: it is
    /// the usual first guess of a loop that builds a new atomic.
    #[inline(always)]
    pub fn rivals(self) -> &'static [Self] {
        use Role::Update;
        match self {
            Write | BlockAtomic => Self::ALL,
            Read => &[Write, AtomicWrite, Update, Rewrite, BlockAtomic],
            AtomicWrite | Update => &[Write, Read, BlockAtomic],
            AtomicRead | Swap => &[Write, BlockAtomic],
            Rewrite => &[Write, Read, Rewrite, BlockAtomic],
        }
    }

    /// Whether the two race only from different blocks.
    #[inline(always)]
    pub fn agrees_in_block(self, rival: Self) -> bool {
        (self == BlockAtomic || rival == BlockAtomic) && self.is_atomic() && rival.is_atomic()
    }

    #[inline(always)]
    pub fn records_kept(self) -> usize {
        if self == Write { 1 } else { 2 }
    }
}
