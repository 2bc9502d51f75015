//! What a strategy is asked to solve.

use crate::graph::Graph;

/// A graph, and the registers that its variables may have.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    pub(super) graph: &'a Graph,
    pub(super) registers: u16,
}

impl<'a> Problem<'a> {
    /// Asks for the registers numbered below `registers`, and as few of them as possible.
    pub const fn new(graph: &'a Graph, registers: u16) -> Self {
        Self { graph, registers }
    }

    /// Asks for as few registers as possible, with no limit.
    pub const fn unlimited(graph: &'a Graph) -> Self {
        Self::new(graph, u16::MAX)
    }

    /// The interference graph.
    pub const fn graph(&self) -> &'a Graph {
        self.graph
    }

    /// The number of registers on offer.
    pub const fn registers(&self) -> u16 {
        self.registers
    }
}
