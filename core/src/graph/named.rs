//! A graph whose vertices are addressed by name.

use core::ops::Deref;

use heapless::String;

use super::{ArrayGraph, Error, Graph};
use crate::index::Vertex;

/// The type of a [`NamedGraph`](struct@crate::graph::NamedGraph) with room for so many vertices,
/// whose names have up to so many bytes.
#[macro_export]
macro_rules! NamedGraph {
    [$capacity:expr, $name_len:expr] => {
        $crate::graph::NamedGraph<
            { $capacity },
            { $name_len },
            { $crate::graph::storage_len($capacity) },
        >
    };
}

/// Why a [`NamedGraph`] refused a change or a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum NameError {
    /// No vertex has this name.
    #[error("no vertex has this name")]
    Unknown,
    /// The name does not fit.
    #[error("the name is too long: it needs room for {needed} bytes")]
    TooLong {
        /// The length of the name in bytes.
        needed: usize,
    },
    /// The graph itself refused.
    #[error(transparent)]
    Graph(#[from] Error),
}

/// A graph of up to `N` vertices, each with a name of up to `LEN` bytes.
/// [`NamedGraph![n, len]`](crate::NamedGraph!) works out `WORDS`.
///
/// It dereferences to a [`Graph`](struct@Graph) for reading and colouring. Finding a name takes
/// time linear in the number of vertices.
///
/// ```
/// let mut graph = <regtint::NamedGraph![8, 12]>::new();
/// let sum = graph.add_vertex("sum")?;
/// graph.add_vertex("index")?;
/// graph.add_edge("sum", "index")?;
///
/// let neighbors = graph.neighbors(sum)?;
/// assert!(neighbors.map(|vertex| graph.name(vertex)).eq([Some("index")]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NamedGraph<const N: usize, const LEN: usize, const WORDS: usize> {
    graph: ArrayGraph<WORDS>,
    /// Meaningful only at the places that `graph` has in use.
    names: [String<LEN>; N],
}

impl<const N: usize, const LEN: usize, const WORDS: usize> NamedGraph<N, LEN, WORDS> {
    /// An empty graph.
    pub const fn new() -> Self {
        const { assert!(WORDS == super::storage_len(N), "name this type with `NamedGraph![n, len]`") };
        Self { graph: ArrayGraph::new(), names: [const { String::new() }; N] }
    }

    /// The vertex with this name.
    pub fn vertex(&self, name: &str) -> Result<Vertex, NameError> {
        self.graph.vertices().find(|&v| self.name(v) == Some(name)).ok_or(NameError::Unknown)
    }

    /// The name of `vertex`, if it is in the graph.
    pub fn name(&self, vertex: Vertex) -> Option<&str> {
        self.names.get(vertex.index()).filter(|_| self.graph.contains(vertex)).map(String::as_str)
    }

    /// Adds a vertex with this name, or returns the one that has it already.
    pub fn add_vertex(&mut self, name: &str) -> Result<Vertex, NameError> {
        if let Ok(vertex) = self.vertex(name) {
            return Ok(vertex);
        }
        let name = String::try_from(name).map_err(|_| NameError::TooLong { needed: name.len() })?;
        let vertex = self.graph.new_vertex()?;
        if let Some(place) = self.names.get_mut(vertex.index()) {
            *place = name;
        }
        Ok(vertex)
    }

    /// Removes a vertex and its edges. Its name and its place can be used again.
    pub fn remove_vertex(&mut self, name: &str) -> Result<(), NameError> {
        let vertex = self.vertex(name)?;
        Ok(self.graph.remove_vertex(vertex)?)
    }

    /// Adds an edge between two vertices that exist, and tells whether it is new.
    pub fn add_edge(&mut self, a: &str, b: &str) -> Result<bool, NameError> {
        let (a, b) = (self.vertex(a)?, self.vertex(b)?);
        Ok(self.graph.add_edge(a, b)?)
    }

    /// Removes the edge between two vertices.
    pub fn remove_edge(&mut self, a: &str, b: &str) -> Result<(), NameError> {
        let (a, b) = (self.vertex(a)?, self.vertex(b)?);
        Ok(self.graph.remove_edge(a, b)?)
    }

    /// Removes everything.
    pub fn clear(&mut self) {
        self.graph.clear();
    }
}

impl<const N: usize, const LEN: usize, const WORDS: usize> Default for NamedGraph<N, LEN, WORDS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize, const LEN: usize, const WORDS: usize> Deref for NamedGraph<N, LEN, WORDS> {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}
