//! An allocation as a file takes it.

use regtint::color::{Allocation, Move, Strategy};
use regtint::{Location, Vertex};

use crate::text::count;

/// An allocation for an [`Instance`](crate::Instance) that owns its data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coloring {
    /// The strategy that found it.
    pub strategy: Strategy,
    /// The location of each vertex.
    pub locations: Vec<Location>,
    /// The vertices in the order in which the strategy settled them.
    pub order: Vec<Vertex>,
    /// The number of different registers in use.
    pub registers_used: u16,
    /// A number of registers that every allocation without spills needs.
    pub lower_bound: u16,
    /// Vertices that all interfere, ascending.
    pub clique: Vec<Vertex>,
    /// Whether it is proven that no allocation is better.
    pub optimal: bool,
    /// The sum of the costs of the variables that are in memory.
    pub spill_cost: u64,
    /// The moves whose ends do not share a register.
    pub remaining_moves: Vec<Move>,
    /// The sum of their weights.
    pub move_cost: u64,
}

impl Coloring {
    /// Copies an allocation out of its scratch buffer.
    pub fn new(strategy: Strategy, allocation: &Allocation<'_>) -> Self {
        let mut clique = allocation.clique().to_vec();
        clique.sort_unstable();
        Self {
            strategy,
            locations: allocation.iter().map(|(_, location)| location).collect(),
            order: allocation.order().to_vec(),
            registers_used: allocation.registers_used(),
            lower_bound: allocation.lower_bound(),
            clique,
            optimal: allocation.is_optimal(),
            spill_cost: allocation.spill_cost(),
            remaining_moves: allocation.remaining_moves().collect(),
            move_cost: allocation.move_cost(),
        }
    }

    /// Where `vertex` lives.
    pub fn location(&self, vertex: Vertex) -> Location {
        self.locations[vertex.index()]
    }

    /// The number of variables that are in memory.
    pub fn spills(&self) -> usize {
        self.locations.iter().filter(|&&location| location == Location::Memory).count()
    }

    /// One line on how good the allocation is.
    pub fn summary(&self) -> String {
        let registers = count(self.registers_used, "register");
        let mut line = format!("{registers} for {}", count(self.locations.len(), "variable"));
        if self.spills() > 0 {
            line += &format!(", {} spilled at a cost of {}", self.spills(), self.spill_cost);
        }
        if !self.remaining_moves.is_empty() {
            line += &format!(", {} left", count(self.remaining_moves.len(), "move"));
        }
        let (clique, bound) = (self.clique.len(), self.lower_bound);
        match (self.optimal, self.spills()) {
            (true, 0) if clique > 1 && clique == usize::from(bound) => {
                format!("{line}: optimal, since {clique} variables all interfere")
            }
            (true, _) => format!("{line}: optimal"),
            (false, 0) => format!("{line}: not proven optimal; the lower bound is {bound}"),
            (false, _) => format!("{line}: not proven optimal"),
        }
    }
}
