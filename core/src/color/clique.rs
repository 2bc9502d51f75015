//! A lower bound on the registers needed: a clique, whose vertices need one each.
//!
//! **Method.** The first vertex to take the highest register was forced there by earlier
//! neighbours that hold all the others. Start from it, and walk over those earlier vertices,
//! keeping each that interferes with all kept so far: backwards, and if that falls short, forwards.
//! On interference graphs of real code this usually finds a clique as large as the colouring.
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

pub(super) const fn room(vertices: usize, registers: usize) -> usize {
    2 * scratch::room::<Vertex>(registers) + set_room(vertices)
}

/// A clique of `seed` and vertices coloured `earlier`. None is larger than the `registers` used.
pub(super) fn behind<'s>(
    matrix: Matrix<'_>,
    seed: Vertex,
    earlier: &[Vertex],
    registers: usize,
    arena: &mut Arena<'s>,
) -> &'s [Vertex] {
    let backwards = grow(matrix, seed, earlier.iter().rev(), registers, arena);
    if backwards.len() == registers {
        return backwards;
    }
    let forwards = grow(matrix, seed, earlier.iter(), registers, arena);
    if forwards.len() > backwards.len() { forwards } else { backwards }
}

fn grow<'s, 'v>(
    matrix: Matrix<'_>,
    seed: Vertex,
    candidates: impl Iterator<Item = &'v Vertex>,
    most: usize,
    arena: &mut Arena<'s>,
) -> &'s [Vertex] {
    let mut clique = arena.list(most);
    let common = arena.nested().copy_of(matrix.row(seed));
    clique.push(seed);
    for &vertex in candidates {
        if common.contains(vertex) {
            clique.push(vertex);
            common.intersect(matrix.row(vertex));
        }
    }
    clique.into_slice()
}
