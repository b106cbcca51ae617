//! Which optimisations run, and how they are tuned.

use anyhow::Result;

use crate::llvm::Module;

/// Settings that LLVM offers only on its command line.
pub const LLVM_FLAGS: [&str; 13] = [
    // A peeled first round saves an addition, and doubles the code of a loop nest.
    "-unroll-peel-max-count=0",
    // An address in shared, constant or local memory takes one register, not two.
    "-nvptx-short-ptr",
    // As nvcc does: unroll loops of moderate size by four, and do the leftover rounds last,
    // unrolled too.
    "-unroll-max-count=4",
    "-unroll-partial-threshold=200",
    "-unroll-runtime-epilog",
    "-unroll-remainder",
    // An array stays in registers only if every loop over it is unrolled whole. The default is 300.
    "-unroll-threshold-aggressive=500",
    // The first passes do not know that a 64-bit counter takes two registers and two additions.
    "-indvars-widen-indvars=false",
    // The most that counting a loop's rounds may cost. At the default of 4, no loop over a slice
    // is unrolled. From 10 on, a strided loop is, at the price of a 64-bit division.
    "-scev-cheap-expansion-budget=6",
    // Nor that a warp runs both copies of a loop that is split on a condition which differs by lane.
    "-unswitch-threshold=0",
    // Moving a strided loop's bounds checks out of it takes a 64-bit division for each.
    "-indvars-predicate-loop-traps=false",
    // A store of 16 bytes is four until the last pass. Sharing one with another branch would split it.
    "-simplifycfg-sink-common=false",
    // Strength reduction gives a loop extra 64-bit counters, each two additions a round.
    "-disable-lsr",
];

/// `AtomicF32` compares the name of the architecture on every call. Inlined, that folds away.
pub fn inline_byte_comparisons(program: &Module) {
    for function in ["memcmp", "bcmp"]
        .into_iter()
        .filter_map(|name| program.function(name))
    {
        function.force_inlining();
    }
}

/// Melts iterators and `Option`s into plain loops.
///
/// That takes jump threading, which LLVM switches off for any GPU. Without it, an array taken by
/// value stays in local memory. It also goes first, before a slice iterator's test for its end can
/// become a `select` in every round. Barriers are safe, because they are marked.
pub fn simplify(module: &mut Module) -> Result<()> {
    module.run_generic_passes("function(sroa,jump-threading),thinlto-pre-link<O3>")
}

pub fn optimise(module: &mut Module) -> Result<()> {
    module.run_passes("default<O3>")
}
