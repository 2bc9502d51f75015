//! The result of colouring, and the draft that a strategy fills in.

use super::{Problem, clique};
use crate::graph::Graph;
use crate::index::{Color, Location, Register, Vertex};
use crate::scratch::{Arena, room};
use crate::table::{List, Table};

/// A location for every vertex of a graph. It borrows the graph and the scratch buffer.
#[derive(Debug)]
pub struct Allocation<'a> {
    graph: &'a Graph,
    colors: &'a [Color],
    order: &'a [Vertex],
    registers_used: u16,
    clique: &'a [Vertex],
    /// Room in which to look for the clique, until that is done.
    spare: Option<Arena<'a>>,
}

impl Allocation<'_> {
    /// Where `vertex` lives, or `None` if it is not in the graph.
    #[inline]
    pub fn location(&self, vertex: Vertex) -> Option<Location> {
        let in_memory = || self.graph.contains(vertex).then_some(Location::Memory);
        self.register(vertex).map(Location::Register).or_else(in_memory)
    }

    /// The register of `vertex`, or `None` if it is in memory or not in the graph.
    #[inline]
    pub fn register(&self, vertex: Vertex) -> Option<Register> {
        self.colors.get(vertex.index())?.register()
    }

    /// Every vertex with its location, ascending.
    pub fn iter(&self) -> impl Iterator<Item = (Vertex, Location)> {
        self.graph.vertices().filter_map(|vertex| Some((vertex, self.location(vertex)?)))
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
        if let Some(mut arena) = self.spare.take() {
            let room = self.registers_used.into();
            self.clique = clique::along(self.graph.matrix(), self.order, room, &mut arena);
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

impl<'a> Allocation<'a> {
    pub(super) fn into_clique(self) -> &'a [Vertex] {
        self.with_lower_bound().clique
    }
}

/// An allocation in the making.
pub(super) struct Draft<'s> {
    colors: Table<'s, Vertex, Color>,
    order: List<'s, Vertex>,
}

impl<'s> Draft<'s> {
    /// The room for a draft and for what comes after it: the strategy's `work`, then the clique.
    pub(super) const fn room(vertices: usize, registers: usize, work: usize) -> usize {
        let clique = clique::room(vertices, registers);
        room::<Color>(vertices)
            + room::<Vertex>(vertices)
            + if work > clique { work } else { clique }
    }

    pub(super) fn new(vertices: usize, arena: &mut Arena<'s>) -> Self {
        Self { colors: arena.table(vertices), order: arena.list(vertices) }
    }

    #[inline]
    pub(super) fn assign(&mut self, vertex: Vertex, register: Register) {
        self.colors[vertex] = Color::of(register);
        self.order.push(vertex);
    }

    /// The number of vertices that have their location.
    pub(super) fn settled(&self) -> usize {
        self.order.len()
    }

    pub(super) fn finish(
        self,
        problem: &Problem<'s>,
        used: u16,
        spare: Arena<'s>,
    ) -> Allocation<'s> {
        Allocation {
            graph: problem.graph,
            colors: self.colors.into_slice(),
            order: self.order.into_slice(),
            registers_used: used,
            clique: &[],
            spare: Some(spare),
        }
    }
}
