//! The order and the dominators of a function's blocks, from core.

use std::ops::Range;

use regtint::function::cfg::{Cfg, Dominators};
use regtint::function::{self as core, Inst, Operand};

use super::{BlockId, Exit, Function};

/// The successors of each block, with the one that should directly follow it first.
struct Edges(Vec<Vec<core::Block>>);

impl core::Function for Edges {
    fn block_count(&self) -> u32 {
        self.0.len() as u32
    }

    fn inst_count(&self) -> u32 {
        0
    }

    fn value_count(&self) -> u32 {
        0
    }

    fn insts(&self, _: core::Block) -> Range<u32> {
        0..0
    }

    fn successors(&self, block: core::Block) -> impl Iterator<Item = core::Block> {
        self.0[block.index()].iter().copied()
    }

    fn operands(&self, _: Inst) -> impl Iterator<Item = Operand> {
        std::iter::empty()
    }
}

impl From<BlockId> for core::Block {
    fn from(id: BlockId) -> Self {
        Self::new(id.0)
    }
}

impl From<core::Block> for BlockId {
    fn from(block: core::Block) -> Self {
        Self(block.number())
    }
}

/// Analyses `function` in `scratch`.
pub(crate) fn analyse<'s>(
    function: &Function,
    scratch: &'s mut Vec<u64>,
) -> (Cfg<'s>, Dominators<'s>) {
    let successors = |exit: &Exit| {
        let mut targets: Vec<core::Block> = exit.targets().map(|&to| to.into()).collect();
        targets.sort_unstable();
        targets
    };
    let edges = Edges(function.blocks.iter().map(|block| successors(&block.exit)).collect());
    scratch.resize(Cfg::scratch_len(edges.0.len(), edges.0.iter().map(Vec::len).sum()), 0);
    Cfg::with_dominators(&edges, scratch)
        .expect("the limit on a program's size keeps it within core's")
}
