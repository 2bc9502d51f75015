//! Finds the natural loops, and puts the blocks of each together in the order.
//!
//! Headers are taken innermost first. A walk backwards from the latches collects the body, and
//! union-find lets it step over the loops found before (Tarjan). The walk passes above the header
//! exactly if that does not dominate some latch. Only then are dominators computed, to try again
//! without such latches. Apart from that, the cost is close to linear in the edges.

use bytemuck::{Pod, Zeroable};

use super::{Cfg, Dominators, Rank};
use crate::function::room::{Link, Map, Room};
use crate::function::{Block, Error};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Work {
    /// A loop around it, on the way to the outermost that has been found.
    outer: Link<Block>,
    /// The block below it on the walk's stack.
    below: Link<Block>,
}

/// A walk left the blocks that its header dominates.
struct Irreducible;

#[inline(never)]
pub(super) fn find(cfg: &mut Cfg<'_>, room: &mut Room<'_>) -> Result<(), Error> {
    let work = room.keep(cfg.len())?;
    let mut dominators = None;
    while nest(cfg, work, dominators.as_ref()).is_err() {
        cfg.irreducible = true;
        dominators = Some(Dominators::new(cfg, room)?);
    }
    gather(cfg, room)
}

/// Sets `enclosing` and `loop_size` of every block.
fn nest(
    cfg: &mut Cfg<'_>,
    work: &mut Map<Block, Work>,
    dominators: Option<&Dominators<'_>>,
) -> Result<(), Irreducible> {
    for &block in &*cfg.order {
        (cfg.nodes[block].enclosing, cfg.nodes[block].loop_size) = (Link::NONE, 0);
        work[block] = Work::zeroed();
    }
    for &header in cfg.order.iter().rev() {
        let (rank, mut size) = (cfg.rank(header), 0);
        let mut top = Link::to(header);
        while let Some(block) = top.get() {
            top = work[block].below;
            let mut next = cfg.nodes[block].first_in;
            while let Some(edge) = next.get().map(|edge| cfg.edges[edge]) {
                next = edge.next_in;
                let is_outside = cfg.rank(edge.from) < rank;
                if block == header {
                    if is_outside || dominators.is_some_and(|d| !d.dominates(header, edge.from)) {
                        continue;
                    }
                    size = size.max(1);
                } else if is_outside {
                    return Err(Irreducible);
                }
                let part = outermost(work, edge.from);
                if part != header {
                    cfg.nodes[part].enclosing = Link::to(header);
                    size += cfg.nodes[part].loop_size.max(1);
                    work[part] = Work { outer: Link::to(header), below: top };
                    top = Link::to(part);
                }
            }
        }
        cfg.nodes[header].loop_size = size;
    }
    Ok(())
}

/// The header of the outermost loop found so far around `block`, or else `block`.
fn outermost(work: &mut Map<Block, Work>, mut block: Block) -> Block {
    while let Some(outer) = work[block].outer.get() {
        if work[outer].outer != Link::NONE {
            work[block].outer = work[outer].outer;
        }
        block = outer;
    }
    block
}

/// Reorders the blocks so that each loop stands where its header stood, and sets their depths.
fn gather(cfg: &mut Cfg<'_>, room: &mut Room<'_>) -> Result<(), Error> {
    let order: &mut Map<Rank, Block> = room.keep(cfg.order.len())?;
    // The next free place within each loop, and outside all of them.
    let cursors: &mut Map<Block, u32> = room.keep(cfg.len())?;
    let mut outside = 0;
    for &block in &*cfg.order {
        let (cursor, depth) = match cfg.nodes[block].enclosing.get() {
            Some(header) => (&mut cursors[header], cfg.nodes[header].depth),
            None => (&mut outside, 0),
        };
        let (node, rank) = (&mut cfg.nodes[block], Rank(*cursor));
        *cursor += node.loop_size.max(1);
        (node.rank, node.depth) = (Link::to(rank), depth + u32::from(node.loop_size > 0));
        (order[rank], cursors[block]) = (block, rank.0 + 1);
    }
    cfg.order.copy_from_slice(order.as_slice());
    Ok(())
}
