//! A lower bound on the registers needed: a clique, whose vertices need one each.
//!
//! **Method.** Walk a colouring's order backwards, and keep each vertex that interferes with all
//! those kept so far. The last vertices to be coloured were forced into the highest registers, so
//! on interference graphs of real code they usually lead to a largest clique.
//!
//! **Invariant.** `common` holds the vertices that interfere with every member.
//!
//! **Cost.** O(V + CV/w) time for a clique of C vertices and words of w bits.

use super::{Error, Problem, welsh_powell};
use crate::graph::{Graph, Matrix};
use crate::index::Vertex;
use crate::scratch::{self, Arena, set_room};

/// Finds vertices that all interfere with each other, as many as a quick search can.
///
/// If they outnumber the registers, no allocation without spills exists, and they are the reason.
/// It needs the scratch space of [`Strategy::WelshPowell`](super::Strategy::WelshPowell).
pub fn find_clique<'a>(graph: &'a Graph, scratch: &'a mut [u64]) -> Result<&'a [Vertex], Error> {
    Ok(welsh_powell(&Problem::unlimited(graph), scratch)?.into_clique())
}

pub(super) const fn room(vertices: usize, most: usize) -> usize {
    scratch::room::<Vertex>(most) + set_room(vertices)
}

/// A clique of at most `most` vertices, taken greedily from the end of `order`.
pub(super) fn along<'s>(
    matrix: Matrix<'_>,
    order: &[Vertex],
    most: usize,
    arena: &mut Arena<'s>,
) -> &'s [Vertex] {
    let mut clique = arena.list(most);
    let common = arena.set(matrix.bound());
    common.words_mut().fill(!0);
    for &vertex in order.iter().rev() {
        if common.contains(vertex) {
            clique.push(vertex);
            common.intersect(matrix.row(vertex));
        }
    }
    clique.into_slice()
}
