//! A graph as a file gives it, and an allocation as a file takes it.

use regtint::color::{Allocation, Strategy};
use regtint::graph::GraphIn;
use regtint::{Location, Register, Vertex};

use crate::text::count;
use crate::{Names, Sketch};

/// A graph on the heap.
pub type HostGraph = GraphIn<Vec<usize>>;

/// One graph to colour. Its vertices are numbered from 0 without gaps, in the order of the file.
#[derive(Clone, Debug)]
pub struct Instance {
    /// A name for each vertex.
    pub names: Names,
    /// The interferences.
    pub graph: HostGraph,
    /// The number by which users know the first register.
    pub first_register: u16,
}

impl Default for Instance {
    fn default() -> Self {
        Sketch::default().build()
    }
}

impl Instance {
    /// The same graph in the form that can be changed.
    pub fn sketch(&self) -> Sketch {
        Sketch { names: self.names.clone(), edges: self.graph.edges().collect() }
    }

    /// The number by which users know `register`.
    pub fn number(&self, register: Register) -> u32 {
        u32::from(register.number()) + u32::from(self.first_register)
    }

    /// The register that users know by `number`, if there can be one.
    pub fn register(&self, number: i64) -> Option<Register> {
        u16::try_from(number.checked_sub(self.first_register.into())?).ok().map(Register::new)
    }

    /// A register's number, or `memory`.
    pub fn describe(&self, location: Location) -> String {
        location.register().map_or_else(|| location.to_string(), |r| self.number(r).to_string())
    }
}

/// An allocation for an [`Instance`] that owns its data.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        }
    }

    /// Where `vertex` lives.
    pub fn location(&self, vertex: Vertex) -> Location {
        self.locations[vertex.index()]
    }

    /// One line on how good the allocation is.
    pub fn summary(&self) -> String {
        let verdict = match (self.optimal, self.clique.len()) {
            (true, 0 | 1) => "optimal".to_owned(),
            (true, clique) => format!("optimal, since {clique} variables all interfere"),
            (false, _) => format!("at least {} are needed", self.lower_bound),
        };
        let registers = count(self.registers_used, "register");
        format!("{registers} for {}: {verdict}", count(self.locations.len(), "variable"))
    }
}
