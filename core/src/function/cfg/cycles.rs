//! Bounds how far cycles can lead against the block order.
//!
//! A backward edge spans the ranks from its target to its source. Spans that overlap make a
//! *region*, and no path leads from a region to a block before it. The spans of the edges that
//! close no natural loop, with the loops that begin within them, likewise make a *tangle*. One
//! sweep each way finds both, so the cost is linear in the blocks and edges.

use bytemuck::{Pod, Zeroable};

use super::{Cfg, Rank};
use crate::function::Error;
use crate::function::room::{Map, Room};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bounds {
    /// Where its region begins.
    start: Rank,
    /// The last block so far that a backward edge leads to without closing a natural loop.
    side_entry: Rank,
    /// Where the tangle of that block ends.
    tangle_end: Rank,
}

/// The regions and tangles of a function.
pub(in crate::function) struct Cycles<'s>(&'s Map<Rank, Bounds>);

impl<'s> Cycles<'s> {
    pub(in crate::function) fn new(cfg: &Cfg<'_>, room: &mut Room<'s>) -> Result<Self, Error> {
        let all: &mut Map<Rank, Bounds> = room.keep(cfg.order().len())?;
        let (mut bounds, mut region_end) = (Bounds::zeroed(), Rank(0));
        for (rank, &block) in (0..).map(Rank).zip(cfg.order()) {
            let sources = cfg.edges_to(block).map(|edge| cfg.rank(cfg.edges[edge].from));
            let end = sources.fold(rank, |end, source| end.max(Rank(source.0 + 1)));
            let loop_end = cfg.loop_end(block);
            if rank >= region_end {
                bounds.start = rank;
            }
            region_end = region_end.max(end);
            if end > loop_end {
                bounds.side_entry = rank;
            }
            if end > loop_end || rank < bounds.tangle_end {
                bounds.tangle_end = bounds.tangle_end.max(end).max(loop_end);
            }
            all[rank] = bounds;
        }
        // Only the last block of a tangle has seen all of it.
        for next in (1..all.len() as u32).rev().map(Rank) {
            let rank = Rank(next.0 - 1);
            if all[rank].tangle_end > next {
                all[rank].tangle_end = all[next].tangle_end;
            }
        }
        Ok(Self(all))
    }

    /// No path leads from `rank`, or from a later block, to one before this.
    pub(in crate::function) fn earliest_from(&self, rank: Rank) -> Rank {
        self.0[rank].start
    }

    /// Where the tangle ends through which a path from `dominator` may come back to `rank`.
    pub(in crate::function) fn tangle_end(&self, dominator: Rank, rank: Rank) -> Option<Rank> {
        let Bounds { side_entry, tangle_end, .. } = self.0[rank];
        (side_entry > dominator).then_some(tangle_end)
    }
}
