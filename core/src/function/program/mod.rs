//! The function as the passes see it: checked, in SSA form, and with its operands in block order.
//!
//! The caller's IR is read once, here. So the passes are compiled once for all IRs, and need not
//! doubt their input. An operand's index doubles as its position in the function.

mod constraints;
mod load;
mod names;
mod variables;

use bytemuck::{Pod, Zeroable};

use super::allocation::Spot;
use super::cfg::{Cfg, EdgeId};
use super::operand::Turn;
use super::operand::flags::BACKED;
use super::room::{Map, Span, private_index};
use super::values::{Place, Val};
use super::{Block, Class, Inst, Operand, Site};
use crate::index::Idx;

private_index! {
    /// An operand, a block parameter or a branch argument.
    OpId
}

impl OpId {
    /// The next use of a value that has no more.
    pub(super) const NEVER: Self = Self(u32::MAX);
}

private_index! {
    /// A [`Site`]: the instructions come first, and then the edges.
    SiteId
}

/// An operand, a block parameter or a branch argument.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Op {
    pub(super) value: Val,
    /// The value's next use in the block order. Before liveness, the backing of a def's value.
    pub(super) next_use: OpId,
    pub(super) turn: Turn,
    pub(super) flags: u8,
    pub(super) class: u8,
    /// Its location. Before the scan, a fixed register or the index of the operand to reuse.
    pub(super) place: Place,
}

impl Op {
    /// `operand`, with `value` for the caller's.
    #[inline(always)]
    fn new(value: Val, operand: Operand) -> Self {
        bytemuck::must_cast([value.0, 0, operand.code.to_le()])
    }

    /// The same def, of a value with this backing.
    #[inline]
    fn backed_by(self, backing: Spot) -> Self {
        Self { next_use: bytemuck::must_cast(backing), flags: self.flags | BACKED, ..self }
    }

    #[inline(always)]
    pub(super) fn is(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub(super) fn class(&self) -> Class {
        Class::from_bits(self.class)
    }
}

/// How much an instruction asks of the allocator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Shape(u16);

impl Shape {
    /// It is in no reachable block.
    pub(super) const ABSENT: Self = Self(0);
    pub(super) const COPY: Self = Self(1);
    /// Early uses and at most one late def, all in any register.
    pub(super) const PLAIN: Self = Self(2);
    /// The same, but the def reuses the register of a use.
    pub(super) const REUSING: Self = Self(3);
    pub(super) const CONSTRAINED: Self = Self(4);
    pub(super) const CLOBBERING: Self = Self(5);
}

/// An instruction.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Step {
    first: OpId,
    len: u16,
    pub(super) shape: Shape,
}

impl Step {
    #[inline(always)]
    pub(super) fn ops(self) -> Span<OpId> {
        Span::new(self.first, OpId(self.first.0 + u32::from(self.len)))
    }

    /// Whether it leaves all registers alone.
    #[inline(always)]
    pub(super) fn is_bare(self) -> bool {
        self.len == 0 && self.shape != Shape::CLOBBERING
    }
}

/// A block. Its parameters, operands and branch arguments follow each other.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Body {
    pub(super) insts: Span<Inst>,
    pub(super) ops: Span<OpId>,
    params_end: OpId,
    args_start: OpId,
    /// The first value that it or a later block defines.
    pub(super) first_value: Val,
    pub(super) weight: u32,
    /// The number of its instructions that have clobbers.
    pub(super) clobbers: u32,
}

impl Body {
    #[inline(always)]
    pub(super) fn params(&self) -> Span<OpId> {
        Span::new(self.ops.start(), self.params_end)
    }

    #[inline(always)]
    pub(super) fn operands(&self) -> Span<OpId> {
        Span::new(self.params_end, self.args_start)
    }

    #[inline(always)]
    pub(super) fn args(&self) -> Span<OpId> {
        Span::new(self.args_start, self.ops.end())
    }

    /// Its branch or return. Only the prologue has none.
    #[inline(always)]
    pub(super) fn terminator(&self) -> Option<Inst> {
        self.insts.iter().next_back()
    }
}

/// A loaded function. Values that exist from the start are the parameters of its first block.
pub(super) struct Program<'s> {
    pub(super) cfg: Cfg<'s>,
    pub(super) bodies: &'s mut Map<Block, Body>,
    pub(super) steps: &'s mut Map<Inst, Step>,
    pub(super) ops: &'s mut Map<OpId, Op>,
    /// The arguments on each edge.
    pub(super) args: &'s mut Map<EdgeId, Span<OpId>>,
    /// The edge from the prologue. A function has one unless it is in SSA form.
    pub(super) entry_edge: Option<EdgeId>,
}

impl Program<'_> {
    /// The first value of the loop that `header` heads. Any below it that is live somewhere in the
    /// loop is live all through it.
    #[inline(always)]
    pub(super) fn floor(&self, header: Option<Block>) -> Val {
        header.map_or(Val::NONE, |header| self.bodies[header].first_value)
    }

    /// Where the loop that `header` heads ends, if it heads one.
    pub(super) fn loop_end(&self, header: Block) -> Option<OpId> {
        self.cfg.loop_blocks(header).last().map(|&last| self.bodies[last].ops.end())
    }

    /// The instruction before which the moves of `edge` can go, if it is not critical.
    #[inline]
    pub(super) fn inst_for(&self, edge: EdgeId) -> Option<Inst> {
        let (from, to) = (self.cfg.edges[edge].from, self.cfg.edges[edge].to);
        if self.cfg.sole_edge_to(to).is_some() {
            return Some(self.bodies[to].insts.start());
        }
        let jump = self.bodies[from].terminator()?;
        (self.cfg.edges_from(from).len() == 1 && self.steps[jump].is_bare()).then_some(jump)
    }

    pub(super) fn site_count(&self) -> usize {
        self.steps.len() + self.cfg.edges.len()
    }

    #[inline]
    pub(super) fn edge_site(&self, edge: EdgeId) -> SiteId {
        SiteId::from_index(self.steps.len() + edge.index())
    }

    /// The number of `site`, if the function has it.
    #[inline]
    pub(super) fn site_id(&self, site: Site) -> Option<SiteId> {
        let edge = match site {
            Site::Before(inst) => return (inst.index() < self.steps.len()).then(|| inst.into()),
            Site::Edge(block, _) if !self.cfg.is_reachable(block) => None,
            Site::Edge(block, index) => self.cfg.edges_from(block).get(index as usize),
            Site::Entry => self.entry_edge,
        };
        edge.map(|edge| self.edge_site(edge))
    }
}

impl From<Inst> for SiteId {
    #[inline(always)]
    fn from(inst: Inst) -> Self {
        Self(inst.number())
    }
}
