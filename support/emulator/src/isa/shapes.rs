//! The common shapes of instruction. Each takes the remaining operands, the destination first.

use warpwise_ptx::Type;

use crate::compute::{Value, each_lane, map, map2, map3};
use crate::decode::{Decoded, Decoder};
use crate::registers::{Register, Source};

impl Decoder<'_, '_> {
    pub(super) fn unary<A: Value, D: Value>(
        &mut self,
        f: impl Fn(A) -> D + Send + Sync + 'static,
    ) -> Decoded {
        let (into, from) = self.operands_of(&[A::TYPE])?;
        self.compute(map(into, from[0], f));
        Ok(())
    }

    pub(super) fn binary<A: Value, B: Value, D: Value>(
        &mut self,
        f: impl Fn(A, B) -> D + Send + Sync + 'static,
    ) -> Decoded {
        let (into, [a, b, ..]) = self.operands_of(&[A::TYPE, B::TYPE])?;
        self.compute(map2(into, [a, b], f));
        Ok(())
    }

    pub(super) fn ternary<A: Value, D: Value>(
        &mut self,
        f: impl Fn(A, A, D) -> D + Send + Sync + 'static,
    ) -> Decoded {
        let (into, [a, b, c, _]) = self.operands_of(&[A::TYPE, A::TYPE, D::TYPE])?;
        self.compute(map3(into, [a, b, c], f));
        Ok(())
    }

    /// [`each_lane`] on `N` operands that are integers or bits.
    pub(super) fn scalar<const N: usize>(
        &mut self,
        f: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) -> Decoded {
        self.scalar_of(Type::Bits(64), f)
    }

    pub(super) fn scalar_of<const N: usize>(
        &mut self,
        ty: Type,
        f: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) -> Decoded {
        let (into, from) = self.operands_of(&[ty; N])?;
        self.compute(each_lane(
            into,
            std::array::from_fn(|position| from[position]),
            f,
        ));
        Ok(())
    }

    /// The destination, and a source for each of `types` with zeros after them.
    pub(super) fn operands_of(&mut self, types: &[Type]) -> Decoded<(Register, [Source; 4])> {
        let into = self.destination()?;
        let mut from = [Source::ZERO; 4];
        for (source, &ty) in from.iter_mut().zip(types) {
            *source = self.source(ty)?;
        }
        Ok((into, from))
    }
}
