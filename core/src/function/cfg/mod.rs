//! The control-flow graph of a function: its block order, loops and dominators.
//!
//! The order is a reverse postorder in which the blocks of each natural loop stand together. So a
//! block follows its dominators, and only an edge that closes a cycle goes backwards. Building it
//! takes time close to linear in the blocks and edges. An irreducible graph needs its dominators
//! for that, which take quadratic time at worst.

mod cycles;
mod dominators;
mod loops;

use bytemuck::{Pod, Zeroable};
pub(super) use cycles::Cycles;
pub use dominators::Dominators;

use super::room::{Link, Map, Room, Span, private_index};
use super::{Block, Error, Function};

/// The most blocks, instructions or definitions that a function may have.
pub(super) const LIMIT: u32 = (1 << 23) - 1;

private_index! {
    /// An edge. Those that leave a block are consecutive, in the order of its successors.
    EdgeId
}

private_index! {
    /// A place in the block order.
    Rank
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Edge {
    pub(super) from: Block,
    pub(super) to: Block,
    /// Another edge to the same block, from a reachable one.
    next_in: Link<EdgeId>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    out: Span<EdgeId>,
    first_in: Link<EdgeId>,
    /// Its place in the order, if it is reachable.
    rank: Link<Rank>,
    /// The header of the innermost loop around it, other than one that it heads.
    enclosing: Link<Block>,
    /// The number of blocks in the loop that it heads, or 0.
    loop_size: u32,
    depth: u32,
}

/// The control-flow graph of a function.
///
/// ```
/// use regtint::function::cfg::Cfg;
/// use regtint::function::{Block, Builder};
///
/// let [entry, body, exit] = [0, 1, 2].map(Block::new);
/// let mut function = Builder::<3, 3, 8>::new();
/// for successors in [&[body][..], &[exit, body], &[]] {
///     function.block(&[])?;
///     function.inst(&[])?;
///     for &successor in successors {
///         function.edge(successor, &[])?;
///     }
/// }
///
/// let mut scratch = [0; 64];
/// let (cfg, dominators) = Cfg::with_dominators(&function, &mut scratch)?;
/// assert_eq!(cfg.order(), [entry, body, exit]);
/// assert_eq!((cfg.loop_depth(body), cfg.loop_depth(exit)), (1, 0));
/// assert!(dominators.dominates(body, exit));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cfg<'s> {
    nodes: &'s mut Map<Block, Node>,
    pub(super) edges: &'s mut Map<EdgeId, Edge>,
    order: &'s mut [Block],
    has_cycles: bool,
    irreducible: bool,
}

impl<'s> Cfg<'s> {
    /// A length of scratch buffer that suffices for so many blocks and edges, dominators included.
    pub const fn scratch_len(blocks: usize, edges: usize) -> usize {
        10 * blocks + 2 * edges + 16
    }

    /// Analyses `function`.
    pub fn new(function: &impl Function, scratch: &'s mut [u64]) -> Result<Self, Error> {
        Self::build(function, false, &mut Room::new(scratch))
    }

    /// Analyses `function`, and finds its dominators too.
    pub fn with_dominators(
        function: &impl Function,
        scratch: &'s mut [u64],
    ) -> Result<(Self, Dominators<'s>), Error> {
        let room = &mut Room::new(scratch);
        let cfg = Self::build(function, false, room)?;
        let dominators = Dominators::new(&cfg, room)?;
        Ok((cfg, dominators))
    }

    /// With `prologue`, an extra block past the function's own runs first, and leads to the entry.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn build(
        function: &impl Function,
        prologue: bool,
        room: &mut Room<'s>,
    ) -> Result<Self, Error> {
        let (count, entry) = (function.block_count(), function.entry());
        if count > LIMIT {
            return Err(Error::TooLarge);
        } else if entry.number() >= count {
            return Err(Error::BadEntry(entry));
        }
        let nodes: &mut Map<Block, Node> = room.zeroed(count as usize + usize::from(prologue))?;
        let mut edges = room.pile();
        for (from, node) in (0..).map(Block::new).zip(nodes.as_mut_slice()) {
            let start = edges.end();
            if from.number() == count {
                edges.push(Edge { from, to: entry, next_in: Link::NONE })?;
            } else {
                for to in function.successors(from) {
                    if to.number() >= count {
                        return Err(Error::BadSuccessor(from));
                    }
                    edges.push(Edge { from, to, next_in: Link::NONE })?;
                }
            }
            node.out = Span::new(start, edges.end());
        }
        let edges = edges.len();
        let mut cfg = Self {
            nodes,
            edges: room.keep(edges)?,
            order: &mut [],
            has_cycles: false,
            irreducible: false,
        };
        cfg.search(if prologue { Block::new(count) } else { entry }, room)?;
        if cfg.has_cycles {
            room.scope(|room| loops::find(&mut cfg, room))?;
        }
        Ok(cfg)
    }

    /// Finds the reverse postorder and the predecessors, by a depth-first search from `root`.
    ///
    /// The stack grows from the front of the table whose back receives the order. While a block is
    /// on it, its `depth` counts its visited edges.
    fn search(&mut self, root: Block, room: &mut Room<'s>) -> Result<(), Error> {
        let on_stack = Link::to(Rank(LIMIT + 1));
        let order = room.keep::<Rank, Block>(self.nodes.len())?.as_mut_slice();
        let (mut height, mut first) = (1, order.len());
        (order[0], self.nodes[root].rank) = (root, on_stack);
        while height > 0 {
            let block = order[height - 1];
            let node = &mut self.nodes[block];
            if node.depth as usize == node.out.len() {
                (node.depth, node.rank) = (0, Link::to(Rank(0)));
                (height, first) = (height - 1, first - 1);
                order[first] = block;
                continue;
            }
            // The last successor is visited first, so that the first comes first in the order.
            node.depth += 1;
            let id = EdgeId(node.out.end().0 - node.depth);
            let edge = &mut self.edges[id];
            let target = &mut self.nodes[edge.to];
            edge.next_in = core::mem::replace(&mut target.first_in, Link::to(id));
            self.has_cycles |= target.rank == on_stack;
            if target.rank == Link::NONE {
                (order[height], target.rank) = (edge.to, on_stack);
                height += 1;
            }
        }
        self.order = &mut order[first..];
        for (rank, &block) in (0..).map(Rank).zip(&*self.order) {
            self.nodes[block].rank = Link::to(rank);
        }
        Ok(())
    }

    /// The reachable blocks, in reverse postorder with the blocks of each natural loop together.
    #[inline]
    pub fn order(&self) -> &[Block] {
        self.order
    }

    /// Whether `block` exists and a path leads to it from the entry.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes.as_slice().get(block.index()).is_some_and(|node| node.rank != Link::NONE)
    }

    /// The reachable blocks that lead to `block`, once for each edge.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        let edges = self.is_reachable(block).then(|| self.edges_to(block));
        edges.into_iter().flatten().map(|edge| self.edges[edge].from)
    }

    /// The number of natural loops that contain `block`. Those that share a header count as one.
    #[inline]
    pub fn loop_depth(&self, block: Block) -> u32 {
        self.nodes.as_slice().get(block.index()).map_or(0, |node| node.depth)
    }

    /// The header of the innermost natural loop that contains `block`, which may be itself.
    #[inline]
    pub fn loop_header(&self, block: Block) -> Option<Block> {
        let node = self.nodes.as_slice().get(block.index())?;
        if node.loop_size > 0 { Some(block) } else { node.enclosing.get() }
    }

    /// Whether some cycle can be entered at more than one block, and so is no natural loop.
    #[inline]
    pub fn is_irreducible(&self) -> bool {
        self.irreducible
    }

    /// The number of blocks, reachable or not.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn has_cycles(&self) -> bool {
        self.has_cycles
    }

    /// The place in the order of `block`, which is reachable.
    #[inline(always)]
    pub(super) fn rank(&self, block: Block) -> Rank {
        self.nodes[block].rank.get().unwrap_or(Rank(u32::MAX))
    }

    #[inline(always)]
    pub(super) fn edges_from(&self, block: Block) -> Span<EdgeId> {
        self.nodes[block].out
    }

    #[inline(always)]
    pub(super) fn edges_to(&self, block: Block) -> impl Iterator<Item = EdgeId> {
        self.nodes[block].first_in.chain(|edge| self.edges[edge].next_in)
    }

    #[inline(always)]
    pub(super) fn first_edge_to(&self, block: Block) -> Option<EdgeId> {
        self.nodes[block].first_in.get()
    }

    /// The edge that follows `edge` among those to the same block.
    #[inline(always)]
    pub(super) fn next_edge_to(&self, edge: EdgeId) -> Option<EdgeId> {
        self.edges[edge].next_in.get()
    }

    /// The edge to `block`, if it has just one.
    #[inline(always)]
    pub(super) fn sole_edge_to(&self, block: Block) -> Option<EdgeId> {
        self.first_edge_to(block).filter(|&edge| self.next_edge_to(edge).is_none())
    }

    /// Whether `edge` goes against the order, and so closes a cycle.
    #[inline(always)]
    pub(super) fn is_backward(&self, edge: EdgeId) -> bool {
        let Edge { from, to, .. } = self.edges[edge];
        self.has_cycles && self.rank(to) <= self.rank(from)
    }

    /// Whether `edge` goes back to the header of a natural loop from within it.
    #[inline]
    pub(super) fn closes_loop(&self, edge: &Edge) -> bool {
        (self.rank(edge.to)..self.loop_end(edge.to)).contains(&self.rank(edge.from))
    }

    /// The header of the innermost loop around `block`, other than one that it heads.
    #[inline(always)]
    pub(super) fn enclosing(&self, block: Block) -> Option<Block> {
        self.nodes[block].enclosing.get()
    }

    /// The rank past the loop that `block` heads, or its own if it is no header.
    #[inline]
    pub(super) fn loop_end(&self, block: Block) -> Rank {
        Rank(self.rank(block).0 + self.nodes[block].loop_size)
    }

    /// The blocks of the loop that `block` heads, in order. There are none if it is no header.
    #[inline]
    pub(super) fn loop_blocks(&self, block: Block) -> &[Block] {
        &self.order[self.rank(block).0 as usize..][..self.nodes[block].loop_size as usize]
    }
}
