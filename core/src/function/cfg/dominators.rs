//! The dominator tree, by the iteration of Cooper, Harvey and Kennedy.
//!
//! A reducible graph needs one round. Within one block's turn no part of the tree is climbed twice,
//! so a block with many predecessors stays cheap. Numbering the tree in preorder then answers each
//! query in constant time.
//!
//! An irreducible graph takes rounds until nothing changes, and each skips the edges that close a
//! loop in the tree of the last. A long chain of other backward edges needs a round for each, and so
//! takes quadratic time.

use bytemuck::{Pod, Zeroable};

use super::Cfg;
use crate::function::room::{Link, Map, Room};
use crate::function::{Block, Error};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    parent: Link<Block>,
    /// Its number in preorder.
    first: u32,
    /// The number of blocks that it dominates.
    size: u32,
    /// While parents are sought, the last turn that climbed past it. Then, the next free number
    /// in its subtree.
    mark: u32,
}

/// Which blocks lie on every path from the entry to which others.
pub struct Dominators<'s> {
    nodes: &'s mut Map<Block, Node>,
}

impl<'s> Dominators<'s> {
    #[inline(never)]
    pub(in crate::function) fn new(cfg: &Cfg<'_>, room: &mut Room<'s>) -> Result<Self, Error> {
        let mut tree = Self { nodes: room.zeroed(cfg.len())? };
        let mut changed = true;
        while core::mem::take(&mut changed) {
            // Turns are far above the numbers that the last round left in `mark`.
            for (turn, &block) in (u32::MAX / 2..).zip(cfg.order()).skip(1) {
                let parent = tree.common_dominator(cfg, block, turn);
                changed |= core::mem::replace(&mut tree.nodes[block].parent, parent) != parent;
            }
            tree.number(cfg);
            changed &= cfg.is_irreducible();
        }
        Ok(tree)
    }

    /// The nearest common dominator of those predecessors of `block` that have had a turn.
    fn common_dominator(&mut self, cfg: &Cfg<'_>, block: Block, turn: u32) -> Link<Block> {
        let mut common = None;
        for edge in cfg.edges_to(block) {
            let mut other = cfg.edges[edge].from;
            let is_new = self.nodes[other].parent == Link::NONE && cfg.rank(other).0 > 0;
            if is_new || self.dominates(block, other) {
                continue;
            }
            let common = common.get_or_insert(other);
            while other != *common && self.nodes[other].mark != turn {
                let lower =
                    if cfg.rank(other) > cfg.rank(*common) { &mut other } else { &mut *common };
                self.nodes[*lower].mark = turn;
                let Some(parent) = self.nodes[*lower].parent.get() else { break };
                *lower = parent;
            }
        }
        common.map_or(Link::NONE, Link::to)
    }

    fn number(&mut self, cfg: &Cfg<'_>) {
        self.nodes.as_mut_slice().iter_mut().for_each(|node| node.size = 0);
        for &block in cfg.order().iter().rev() {
            let node = &mut self.nodes[block];
            (node.size, node.mark) = (node.size + 1, 1);
            if let (Some(parent), size) = (node.parent.get(), node.size) {
                self.nodes[parent].size += size;
            }
        }
        for &block in cfg.order() {
            if let Some(parent) = self.nodes[block].parent.get() {
                let first = self.nodes[parent].mark;
                self.nodes[parent].mark += self.nodes[block].size;
                (self.nodes[block].first, self.nodes[block].mark) = (first, first + 1);
            }
        }
    }

    /// The nearest other block that dominates `block`. The entry and unreachable blocks have none.
    #[inline]
    pub fn immediate(&self, block: Block) -> Option<Block> {
        self.nodes.as_slice().get(block.index())?.parent.get()
    }

    /// Whether `b` is reachable, and every path to it passes `a`. A block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let node = |block: Block| self.nodes.as_slice().get(block.index());
        node(a)
            .zip(node(b))
            .is_some_and(|(a, b)| b.size > 0 && b.first.wrapping_sub(a.first) < a.size)
    }
}
