//! What a strategy is asked to solve.

use core::fmt;
use core::ops::ControlFlow;

use super::{Constraints, greedy, verify};
use crate::graph::Graph;
use crate::index::Vertex;

/// How long [`best`](super::best()) may search, in steps. Unlike a time, that repeats exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Effort(pub u64);

impl Effort {
    /// A few milliseconds on a desktop.
    pub const LOW: Self = Self(2_000_000);
    /// Up to about a tenth of a second on a desktop.
    pub const NORMAL: Self = Self(70_000_000);
    /// Up to about ten seconds on a desktop.
    pub const HIGH: Self = Self(10_000_000_000);
}

impl Default for Effort {
    fn default() -> Self {
        Self::NORMAL
    }
}

/// Is told now and then how many steps a search has spent. If it breaks, the search ends with the
/// best that it has found.
pub type Observer<'a> = dyn Fn(u64) -> ControlFlow<()> + 'a;

/// A graph, the registers that its variables may have, and optionally more.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub(super) graph: &'a Graph,
    pub(super) registers: u16,
    pub(super) constrained: Option<Constrained<'a>>,
    pub(super) effort: Effort,
    pub(super) observer: Option<&'a Observer<'a>>,
}

/// Constraints, with the code that they need. That code is reached only through here, so a program
/// that never calls [`Problem::with_constraints`] does not link it.
#[derive(Clone, Copy)]
pub(super) struct Constrained<'a> {
    pub(super) constraints: &'a Constraints<'a>,
    pub(super) color: greedy::Driver,
    pub(super) check: verify::Check,
}

impl<'a> Problem<'a> {
    /// Asks for the registers numbered below `registers`, and as few of them as possible.
    pub const fn new(graph: &'a Graph, registers: u16) -> Self {
        Self { graph, registers, constrained: None, effort: Effort::NORMAL, observer: None }
    }

    /// Asks for as few registers as possible, with no limit.
    pub const fn unlimited(graph: &'a Graph) -> Self {
        Self::new(graph, u16::MAX)
    }

    /// Adds pins, register classes, spilling or moves.
    #[must_use]
    pub const fn with_constraints(self, constraints: &'a Constraints<'a>) -> Self {
        let (color, check) = (greedy::color_constrained as _, verify::check_constraints as _);
        Self { constrained: Some(Constrained { constraints, color, check }), ..self }
    }

    /// Sets how long [`best`](super::best()) may search. The default is [`Effort::NORMAL`].
    #[must_use]
    pub const fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Lets `observer` follow the search of [`best`](super::best()), and end it early.
    #[must_use]
    pub const fn with_observer(self, observer: &'a Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    /// The interference graph.
    pub const fn graph(&self) -> &'a Graph {
        self.graph
    }

    /// The number of registers on offer.
    pub const fn registers(&self) -> u16 {
        self.registers
    }

    /// The constraints, which are [`Constraints::NONE`] unless some were added.
    pub const fn constraints(&self) -> &'a Constraints<'a> {
        match self.constrained {
            Some(constrained) => constrained.constraints,
            None => &Constraints::NONE,
        }
    }

    /// Whether `vertex` is pinned to a register that is not on offer, and so takes no part.
    pub(super) fn is_reserved(&self, vertex: Vertex) -> bool {
        self.constraints().pin(vertex).is_some_and(|pin| pin.number() >= self.registers)
    }

    /// The vertices that compete for the registers on offer.
    pub(super) fn contenders(&self) -> impl Iterator<Item = Vertex> {
        self.graph.vertices().filter(|&vertex| !self.is_reserved(vertex))
    }
}

impl fmt::Debug for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Problem")
            .field("graph", &self.graph)
            .field("registers", &self.registers)
            .field("constraints", self.constraints())
            .field("effort", &self.effort)
            .finish_non_exhaustive()
    }
}
