//! A graph as a file gives it.

use regtint::graph::GraphIn;
use regtint::{Location, Register};

use crate::{Annotations, Names, Sketch};

/// A graph on the heap.
pub type HostGraph = GraphIn<Vec<usize>>;

/// One graph to colour. Its vertices are numbered from 0 without gaps, in the order of the file.
#[derive(Clone, Debug)]
pub struct Instance {
    /// A name for each vertex.
    pub names: Names,
    /// The interferences.
    pub graph: HostGraph,
    /// The rest that is known of it.
    pub annotations: Annotations,
}

impl Default for Instance {
    fn default() -> Self {
        Sketch::default().build()
    }
}

impl Instance {
    /// The same graph in the form that can be changed.
    pub fn sketch(&self) -> Sketch {
        Sketch {
            names: self.names.clone(),
            edges: self.graph.edges().collect(),
            annotations: self.annotations.clone(),
        }
    }

    /// The number by which users know `register`.
    pub fn number(&self, register: Register) -> u32 {
        u32::from(register.number()) + u32::from(self.annotations.first_register)
    }

    /// What pictures call `register`.
    pub fn register_name(&self, register: Register) -> String {
        let named = self.annotations.register_names.get(register.index());
        named.cloned().unwrap_or_else(|| format!("r{}", self.number(register)))
    }

    /// The register that users know by `number`, if there can be one.
    pub fn register(&self, number: i64) -> Option<Register> {
        u16::try_from(number.checked_sub(self.annotations.first_register.into())?)
            .ok()
            .map(Register::new)
    }

    /// A register's number, or `memory`.
    pub fn describe(&self, location: Location) -> String {
        location.register().map_or_else(|| location.to_string(), |r| self.number(r).to_string())
    }
}
