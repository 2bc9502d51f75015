//! Takes vertices off a graph that are sure to find a colour, whatever their neighbours get.
//!
//! **Method.** A vertex's pressure is the number of neighbours that remain, plus the colours that
//! it is denied. Below K it can wait until the rest is coloured, so it comes off, which relieves
//! its neighbours. This is Kempe's rule, and the "simplify" of Chaitin's allocator.
//!
//! **Invariant.** `peeled[..relieved]` no longer count in the pressure of any remaining vertex.
//!
//! **Cost.** O(V²/w + E) in all for words of w bits, and O(V) for each call of `peel_below`.

use crate::bits::{self, Set};
use crate::graph::Matrix;
use crate::index::Vertex;
use crate::scratch::{self, Arena, set_room};
use crate::table::{List, Table};

pub(super) struct Peeler<'a> {
    matrix: Matrix<'a>,
    pub(super) remaining: &'a mut Set<Vertex>,
    pub(super) pressure: Table<'a, Vertex, u32>,
    /// The vertices that have come off, in order. They are coloured in reverse.
    pub(super) peeled: List<'a, Vertex>,
    relieved: usize,
}

impl<'a> Peeler<'a> {
    pub(super) const fn room(vertices: usize) -> usize {
        set_room(vertices) + scratch::room::<u32>(vertices)
    }

    /// Starts with the whole graph. `peeled` is room for the vertices that come off.
    #[inline]
    pub(super) fn new(
        matrix: Matrix<'a>,
        denied: impl Fn(Vertex) -> usize,
        peeled: &'a mut [Vertex],
        arena: &mut Arena<'a>,
    ) -> Self {
        let (remaining, mut pressure) =
            (arena.set(matrix.bound()), Table::new(arena.dirty(matrix.bound())));
        for (vertex, degree) in matrix.degrees() {
            remaining.insert(vertex);
            pressure[vertex] = (degree + denied(vertex)) as u32;
        }
        Self { matrix, remaining, pressure, peeled: List::new(peeled), relieved: 0 }
    }

    /// Takes `vertex` off whatever its pressure, and then all that this brings below `limit`.
    #[inline]
    pub(super) fn force(&mut self, vertex: Vertex, limit: u32) {
        self.take(vertex);
        self.relieve(limit);
    }

    /// Takes off vertices until none is below `limit`.
    #[inline]
    pub(super) fn peel_below(&mut self, limit: u32) {
        for word in 0..self.remaining.words().len() {
            for vertex in bits::members(word, self.remaining.word(word)) {
                if self.pressure[vertex] < limit {
                    self.take(vertex);
                }
            }
        }
        self.relieve(limit);
    }

    /// The lowest pressure among the vertices that remain.
    #[inline]
    pub(super) fn least_pressure(&self) -> Option<u32> {
        self.remaining.iter().map(|vertex| self.pressure[vertex]).min()
    }

    #[inline(always)]
    fn take(&mut self, vertex: Vertex) {
        self.remaining.remove(vertex);
        self.peeled.push(vertex);
    }

    fn relieve(&mut self, limit: u32) {
        while let Some(&gone) = self.peeled.as_slice().get(self.relieved) {
            self.relieved += 1;
            for (word, &row) in self.matrix.row(gone).words().iter().enumerate() {
                for neighbor in bits::members(word, row & self.remaining.word(word)) {
                    let pressure = &mut self.pressure[neighbor];
                    *pressure -= 1;
                    if *pressure < limit {
                        self.take(neighbor);
                    }
                }
            }
        }
    }
}
