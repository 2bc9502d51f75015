//! Splits a graph into pieces that can be coloured one after another.
//!
//! **Method.** Hopcroft and Tarjan's depth-first search for biconnected blocks, with the path in a
//! list instead of on the call stack. A block hangs from the rest by one vertex, its joint, so it
//! can be coloured alone and its colours then swapped to agree there.
//!
//! That swap could break a pin or a class. So a block with a restricted vertex in it or below it
//! is not cut off, and stays one piece with everything up to the root. Roots are restricted
//! vertices where possible, to keep that piece small.
//!
//! **Invariant.** A piece comes after all that hang from it.
//!
//! **Cost.** O(V²/w + E) time for words of w bits, and O(V) space.

use bytemuck::{Pod, Zeroable};

use crate::bits::Set;
use crate::color::Constraints;
use crate::graph::Matrix;
use crate::index::{Maybe, Vertex};
use crate::scratch::{self, Arena};
use crate::table::{List, Table, span};

/// Where to cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    /// Into blocks.
    AtJoints,
    /// Into connected components only. Spilling a joint would help the blocks on both its sides.
    Nowhere,
}

/// The pieces of a graph.
pub(super) struct Pieces<'a> {
    /// Piece after piece, each with its joint, if it has one, last.
    vertices: List<'a, Vertex>,
    ends: List<'a, End>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct End {
    len: u16,
    joint: Maybe<Vertex>,
}

/// What the search knows of a vertex.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Visit {
    /// Its place in the order of discovery, from 1, or 0 before that.
    number: u16,
    /// The lowest number that its subtree has an edge to, or 0 if the subtree is restricted.
    low: u16,
    /// The neighbour that it looked at last.
    cursor: Maybe<Vertex>,
    padding: u16,
}

impl<'a> Pieces<'a> {
    pub(super) const fn room(vertices: usize) -> usize {
        scratch::room::<Vertex>(2 * vertices) + scratch::room::<End>(vertices)
    }

    /// The room that finding them takes besides.
    pub(super) const fn work(vertices: usize) -> usize {
        scratch::room::<Visit>(vertices) + 2 * scratch::room::<Vertex>(vertices)
    }

    /// The pieces of the part of `matrix` that is `within`.
    pub(super) fn of(
        matrix: Matrix<'_>,
        within: &Set<Vertex>,
        constraints: &Constraints<'_>,
        cut: Cut,
        arena: &mut Arena<'a>,
    ) -> Self {
        let bound = matrix.bound();
        let mut pieces = Self { vertices: arena.list(2 * bound), ends: arena.list(bound) };
        let arena = &mut arena.nested();
        let (visits, path, open) = (arena.table(bound), arena.list(bound), arena.list(bound));
        let mut search =
            Search { matrix, within, constraints, cut, visits, path, open, discovered: 0 };
        for root in
            within.iter().filter(|&vertex| constraints.restricts(vertex)).chain(within.iter())
        {
            if search.visits[root].number == 0 {
                search.explore(root, &mut pieces);
            }
        }
        pieces
    }

    /// The members and the joint of each piece. A joint is in an earlier piece too.
    pub(super) fn top_down(&self) -> impl Iterator<Item = (&[Vertex], Option<Vertex>)> {
        let mut start = self.vertices.len();
        self.ends.as_slice().iter().rev().map(move |end| {
            start -= usize::from(end.len);
            (span(self.vertices.as_slice(), start, end.len.into()), end.joint.get())
        })
    }

    /// Makes a piece of `joint` and the `open` vertices down to `first`.
    fn close(&mut self, open: &mut List<'_, Vertex>, first: Vertex, joint: Option<Vertex>) {
        let start = self.vertices.len();
        while let Some(vertex) = open.pop() {
            self.vertices.push(vertex);
            if vertex == first {
                break;
            }
        }
        joint.into_iter().for_each(|joint| self.vertices.push(joint));
        self.ends.push(End { len: (self.vertices.len() - start) as u16, joint: joint.into() });
    }
}

struct Search<'a> {
    matrix: Matrix<'a>,
    within: &'a Set<Vertex>,
    constraints: &'a Constraints<'a>,
    cut: Cut,
    visits: Table<'a, Vertex, Visit>,
    /// From the root to the current vertex.
    path: List<'a, Vertex>,
    /// The vertices that are discovered, but in no piece yet.
    open: List<'a, Vertex>,
    discovered: u16,
}

impl Search<'_> {
    fn explore(&mut self, root: Vertex, pieces: &mut Pieces<'_>) {
        self.discover(root);
        while let Some(&vertex) = self.path.as_slice().last() {
            match self.next_neighbor(vertex) {
                Some(next) if self.visits[next].number == 0 => self.discover(next),
                Some(seen) => self.lower(vertex, self.visits[seen].number),
                None => {
                    self.path.pop();
                    let (parent, low) =
                        (self.path.as_slice().last().copied(), self.visits[vertex].low);
                    match parent {
                        Some(parent) if low < self.visits[parent].number => self.lower(parent, low),
                        _ => pieces.close(&mut self.open, vertex, parent),
                    }
                }
            }
        }
    }

    fn discover(&mut self, vertex: Vertex) {
        self.discovered += 1;
        // As if it had an edge to above the root, which keeps the whole path in one piece.
        let is_tied = self.cut == Cut::Nowhere || self.constraints.restricts(vertex);
        let low = if is_tied { 0 } else { self.discovered };
        self.visits[vertex] = Visit { number: self.discovered, low, ..Visit::zeroed() };
        self.path.push(vertex);
        self.open.push(vertex);
    }

    fn lower(&mut self, vertex: Vertex, number: u16) {
        let low = &mut self.visits[vertex].low;
        *low = number.min(*low);
    }

    fn next_neighbor(&mut self, vertex: Vertex) -> Option<Vertex> {
        let (row, cursor) = (self.matrix.row(vertex), &mut self.visits[vertex].cursor);
        let mut rest = cursor.get().map_or(row.iter(), |last| row.iter_after(last));
        rest.find(|&next| self.within.contains(next)).inspect(|&next| *cursor = Maybe::some(next))
    }
}
