//! A lower bound on the registers needed: a clique, whose vertices need one each.
//!
//! **Method.** Start from a seed in some order of the vertices, and keep each other vertex that
//! interferes with all those kept so far. Walk back from the seed, and if that falls short, start
//! again from the front.
//!
//! After a colouring, the seed is the first vertex to take the highest register: earlier neighbours
//! that hold all the others forced it there. On interference graphs of real code, that one seed
//! usually gives a clique as large as the colouring. Without a colouring, many seeds are tried.
//!
//! **Invariant.** `common` holds the vertices that interfere with every member.
//!
//! **Cost.** O(V + CV/w) time per seed, for a clique of C vertices and words of w bits.

use super::welsh_powell::sort_by_falling_degree;
use super::{Error, Strategy, strategy};
use crate::graph::{Graph, Matrix};
use crate::index::Vertex;
use crate::scratch::{self, Arena, set_room};
use crate::table::{List, Table};

/// Finds vertices that all interfere with each other, as many as a quick search can.
///
/// If they outnumber the registers, no allocation without spills exists, and they are the reason.
/// A scratch buffer that suits any strategy for this graph will do.
pub fn find_clique<'a>(graph: &Graph, scratch: &'a mut [u64]) -> Result<&'a [Vertex], Error> {
    const MOST_SEEDS: usize = 512;
    let matrix = graph.matrix();
    let most = matrix.degree_bound();
    let mut arena = strategy::arena(scratch, Strategy::WelshPowell.scratch_len(matrix.bound(), 0))?;
    let mut order = Table::new(arena.dirty(graph.vertex_count()));
    sort_by_falling_degree(matrix, arena.nested().dirty(most), &mut order);
    let order = order.into_slice();

    let (mut best_seed, mut best_len) = (0, 0);
    for (seed, &vertex) in order.iter().enumerate().take(MOST_SEEDS) {
        if matrix.degree(vertex) < best_len {
            break;
        }
        let len = around(matrix, order, seed, most, &mut arena.nested()).len();
        if len > best_len {
            (best_seed, best_len) = (seed, len);
        }
    }
    Ok(around(matrix, order, best_seed, most, &mut arena))
}

pub(super) const fn room(vertices: usize, most: usize) -> usize {
    scratch::room::<Vertex>(most) + set_room(vertices)
}

/// A clique with `order[seed]` in it. The caller knows that none has more than `most` vertices.
pub(super) fn around<'s>(
    matrix: Matrix<'_>,
    order: &[Vertex],
    seed: usize,
    most: usize,
    arena: &mut Arena<'s>,
) -> &'s [Vertex] {
    let Some((earlier, [seed, later @ ..])) = order.split_at_checked(seed) else { return &[] };
    let mut clique = arena.list(most);
    let backwards = || earlier.iter().rev().chain(later);
    let first_try = grow(matrix, *seed, backwards(), &mut clique, arena);
    if first_try < most && grow(matrix, *seed, order.iter(), &mut clique, arena) < first_try {
        grow(matrix, *seed, backwards(), &mut clique, arena);
    }
    clique.into_slice()
}

/// Fills `clique` anew, and returns its size.
fn grow<'v>(
    matrix: Matrix<'_>,
    seed: Vertex,
    mut candidates: impl Iterator<Item = &'v Vertex>,
    clique: &mut List<'_, Vertex>,
    arena: &mut Arena<'_>,
) -> usize {
    let common = arena.nested().copy_of(matrix.row(seed));
    clique.clear();
    clique.push(seed);
    while !clique.is_full()
        && let Some(&member) = candidates.find(|&&vertex| common.contains(vertex))
    {
        clique.push(member);
        common.intersect(matrix.row(member));
    }
    clique.len()
}
