//! The registers that an algorithm works with, numbered densely as colours.
//!
//! Registers that pins force into use come first, so that taking the lowest free colour uses few
//! registers however they are numbered. Each of the two parts ascends.

use bitvec::slice::BitSlice;

use super::{Constraints, Problem};
use crate::index::{Color, Idx, Register, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::broken;

#[derive(Clone, Copy)]
pub(super) struct Palette<'a> {
    pub(super) constraints: &'a Constraints<'a>,
    registers: &'a [Register],
    /// The colours below this are pinned to some variable.
    pinned: usize,
}

/// The registers of a problem that can matter.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// Those below this number, and the pinned ones.
    span: usize,
    /// None is numbered this high.
    pub(super) bound: usize,
    /// There are at most so many.
    pub(super) count: usize,
}

impl Reach {
    pub(super) fn of(problem: &Problem<'_>) -> Self {
        let (constraints, offered) = (problem.constraints(), usize::from(problem.registers));
        let (mut classed, mut bound, mut pins) = (0, 0, 0);
        for vertex in problem.contenders() {
            classed = classed.max(constraints.class(vertex).map_or(0, BitSlice::len));
            if let Some(pin) = constraints.pin(vertex) {
                (bound, pins) = (bound.max(pin.index() + 1), pins + 1);
            }
        }
        // An unrestricted vertex finds a register among any degree + 1. And among such vertices,
        // first fit gets to n registers only with an edge for each two of them.
        let by_edges = classed + pins.min(bound) + (2 * problem.graph.edge_count()).isqrt() + 2;
        let span = problem.graph.matrix().degree_bound().min(by_edges).max(classed).min(offered);
        Self { span, bound: bound.max(span), count: (span + pins).min(bound.max(span)) }
    }

    /// What any problem with so many registers stays within.
    pub(super) const fn at_most(registers: usize) -> Self {
        Self { span: registers, bound: registers, count: registers }
    }

    /// The room that a palette takes.
    pub(super) const fn room(&self) -> usize {
        scratch::room::<Register>(self.count) + set_room(self.bound)
    }
}

impl<'a> Palette<'a> {
    /// All registers that can matter.
    pub(super) fn full(problem: &Problem<'a>, reach: Reach, arena: &mut Arena<'a>) -> Self {
        let mut registers = arena.list(reach.count);
        let pinned = arena.nested().set::<Register>(reach.bound);
        problem
            .contenders()
            .filter_map(|v| problem.constraints().pin(v))
            .for_each(|pin| pinned.insert(pin));
        pinned.iter().for_each(|register| registers.push(register));
        let count = registers.len();
        let others = (0..reach.span).map(Register::from_index).filter(|&r| !pinned.contains(r));
        others.for_each(|register| registers.push(register));
        Self {
            constraints: problem.constraints(),
            registers: registers.into_slice(),
            pinned: count,
        }
    }

    /// The pinned colours, and those of the others that `keep` accepts.
    pub(super) fn subset<'s>(
        &self,
        keep: impl Fn(Color) -> bool,
        arena: &mut Arena<'s>,
    ) -> Palette<'s>
    where
        'a: 's,
    {
        let mut registers = arena.list(self.len());
        self.colors()
            .filter(|&c| self.is_pinned(c) || keep(c))
            .for_each(|c| registers.push(self.register(c)));
        Palette { registers: registers.into_slice(), ..*self }
    }

    pub(super) fn len(&self) -> usize {
        self.registers.len()
    }

    /// The number of registers that pins force into use.
    pub(super) fn pinned(&self) -> usize {
        self.pinned
    }

    pub(super) fn is_pinned(&self, color: Color) -> bool {
        color.index() < self.pinned
    }

    pub(super) fn colors(&self) -> impl DoubleEndedIterator<Item = Color> + use<> {
        (0..self.len()).map(Color::from_index)
    }

    pub(super) fn register(&self, color: Color) -> Register {
        self.registers.get(color.index()).copied().unwrap_or_else(|| broken(Register::new(0)))
    }

    pub(super) fn color(&self, register: Register) -> Option<Color> {
        let (pinned, others) = self.registers.split_at_checked(self.pinned)?;
        let among_others = |_| others.binary_search(&register).map(|index| self.pinned + index);
        pinned.binary_search(&register).or_else(among_others).ok().map(Color::from_index)
    }

    pub(super) fn allows(&self, vertex: Vertex, color: Color) -> bool {
        self.constraints.allows(vertex, self.register(color))
    }

    /// The number of colours that `vertex` may not have.
    pub(super) fn denied(&self, vertex: Vertex) -> usize {
        if !self.constraints.restricts(vertex) {
            return 0;
        }
        self.colors().filter(|&color| !self.allows(vertex, color)).count()
    }
}
