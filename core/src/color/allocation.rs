//! The result of colouring, and the draft that a strategy fills in.

use super::clique;
use crate::graph::Graph;
use crate::index::{Color, Location, Register, Vertex};
use crate::scratch::{Arena, larger, room};
use crate::table::Table;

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
        let color = self.colors.get(vertex.index()).filter(|_| self.graph.contains(vertex))?;
        Some(color.register().map_or(Location::Memory, Location::Register))
    }

    /// The register of `vertex`, or `None` if it is in memory or not in the graph.
    #[inline]
    pub fn register(&self, vertex: Vertex) -> Option<Register> {
        self.location(vertex)?.register()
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
        let (matrix, used) = (self.graph.matrix(), self.registers_used);
        let highest = used.checked_sub(1).map(Register::new).map(Color::of);
        let seed = self.order.iter().position(|v| self.colors.get(v.index()) == highest.as_ref());
        if let Some((earlier, [seed, ..])) = seed.and_then(|at| self.order.split_at_checked(at))
            && let Some(mut arena) = self.spare.take()
        {
            self.clique = clique::behind(matrix, *seed, earlier, used.into(), &mut arena);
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

/// An allocation in the making. A strategy fills in the whole order, and assigns every vertex.
pub(super) struct Draft<'a> {
    graph: &'a Graph,
    colors: Table<'a, Vertex, Color>,
    pub(super) order: Table<'a, usize, Vertex>,
    highest: Color,
}

impl<'a> Draft<'a> {
    /// The room for a draft and for what comes after it: the strategy's `work`, then the clique.
    pub(super) const fn room(vertices: usize, registers: usize, work: usize) -> usize {
        let after = larger(work, clique::room(vertices, registers));
        room::<Color>(vertices) + room::<Vertex>(vertices) + after
    }

    #[inline]
    pub(super) fn new(graph: &'a Graph, arena: &mut Arena<'a>) -> Self {
        let colors = Table::new(arena.dirty(graph.vertex_bound()));
        let order = Table::new(arena.dirty(graph.vertex_count()));
        Self { graph, colors, order, highest: Color::NONE }
    }

    #[inline]
    pub(super) fn assign(&mut self, vertex: Vertex, register: Register) {
        self.colors[vertex] = Color::of(register);
        self.highest = self.highest.max(Color::of(register));
    }

    pub(super) fn registers_used(&self) -> u16 {
        self.highest.register().map_or(0, |highest| highest.number() + 1)
    }

    #[inline]
    pub(super) fn finish(self, spare: Arena<'a>) -> Allocation<'a> {
        Allocation {
            graph: self.graph,
            registers_used: self.registers_used(),
            colors: self.colors.into_slice(),
            order: self.order.into_slice(),
            clique: &[],
            spare: Some(spare),
        }
    }
}
