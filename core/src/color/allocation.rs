//! The result of colouring.

use super::clique;
use crate::graph::Matrix;
use crate::index::{Color, Location, Register, Vertex};
use crate::scratch::Arena;

/// A location for every vertex of a graph. It borrows the graph and the scratch buffer.
#[derive(Debug)]
pub struct Allocation<'a> {
    pub(super) matrix: Matrix<'a>,
    pub(super) colors: &'a [Color],
    pub(super) order: &'a [Vertex],
    pub(super) registers_used: u16,
    pub(super) clique: &'a [Vertex],
    /// Room in which to look for the clique, until that is done.
    pub(super) spare: Option<Arena<'a>>,
}

impl Allocation<'_> {
    /// Where `vertex` lives, or `None` if it is not in the graph.
    #[inline]
    pub fn location(&self, vertex: Vertex) -> Option<Location> {
        let color = self.colors.get(vertex.index()).filter(|_| self.matrix.contains(vertex))?;
        Some(color.register().map_or(Location::Memory, Location::Register))
    }

    /// The register of `vertex`, or `None` if it is in memory or not in the graph.
    #[inline]
    pub fn register(&self, vertex: Vertex) -> Option<Register> {
        self.location(vertex)?.register()
    }

    /// Every vertex with its location, ascending.
    pub fn iter(&self) -> impl Iterator<Item = (Vertex, Location)> {
        self.matrix.vertices().filter_map(|vertex| Some((vertex, self.location(vertex)?)))
    }

    /// Every vertex, in the order in which the strategy settled them.
    pub fn order(&self) -> &[Vertex] {
        self.order
    }

    /// The number of different registers in use.
    pub fn registers_used(&self) -> u16 {
        self.registers_used
    }

    /// Adds a [lower bound](Self::lower_bound) and the [clique](Self::clique) that shows it.
    #[must_use]
    pub fn with_lower_bound(mut self) -> Self {
        let highest = self.registers_used.checked_sub(1).map(Register::new).map(Color::of);
        let seed = self.order.iter().position(|v| self.colors.get(v.index()) == highest.as_ref());
        if let (Some(seed), Some(mut arena)) = (seed, self.spare.take()) {
            let most = self.registers_used.into();
            self.clique = clique::around(self.matrix, self.order, seed, most, &mut arena);
        }
        self
    }

    /// A number of registers that every allocation without spills needs. It is 0 until
    /// [`with_lower_bound`](Self::with_lower_bound) has looked for a better one.
    pub fn lower_bound(&self) -> u16 {
        self.clique.len() as u16
    }

    /// Vertices that all interfere with each other, and so need a register each.
    pub fn clique(&self) -> &[Vertex] {
        self.clique
    }

    /// Whether it is proven that no allocation is better.
    pub fn is_optimal(&self) -> bool {
        self.registers_used == self.lower_bound()
    }
}
