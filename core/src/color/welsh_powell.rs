//! Welsh and Powell's colouring (1967).
//!
//! **Method.** Rank the vertices by falling degree, ties by lowest index. Give the first register
//! to every vertex that can take it, in rank order; repeat with the next register.
//!
//! The first vertex to take a register, its leader, is a long-lived variable that interferes with
//! most others. So rather than walk the whole ranking once per register, we subtract the leader's
//! row from the uncoloured set, and put only the survivors into rank order.
//!
//! **Invariant.** `open` holds the uncoloured vertices that no holder of the current register
//! interferes with.
//!
//! **Cost.** A row operation per vertex, and a step per survivor per register: O(V²/w + VK) time
//! for words of w bits. The space is O(V), whatever K is.

use super::allocation::Draft;
use super::{Allocation, Error, Problem, strategy};
use crate::bits::Set;
use crate::graph::Matrix;
use crate::index::{Register, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::Table;

/// Colours the vertices in order of falling degree, one register at a time.
///
/// This is the fastest and smallest strategy. It never uses more registers than the largest
/// degree + 1.
pub fn welsh_powell<'a>(
    problem: &Problem<'a>,
    scratch: &'a mut [u64],
) -> Result<Allocation<'a>, Error> {
    let matrix = problem.graph.matrix();
    let mut arena = strategy::arena(scratch, room(matrix.bound(), matrix.bound()))?;
    let mut draft = Draft::new(matrix.bound(), &mut arena);
    let used = color(problem, &mut draft, &mut arena.nested())?;
    Ok(draft.finish(problem, used, arena))
}

pub(super) const fn room(vertices: usize, registers: usize) -> usize {
    Draft::room(vertices, registers, 2 * scratch::room::<u16>(vertices) + 3 * set_room(vertices))
}

/// A place in the ranking.
type Rank = usize;

struct Ranking<'s> {
    vertex_at: Table<'s, Rank, Vertex>,
    rank_of: Table<'s, Vertex, u16>,
}

impl<'s> Ranking<'s> {
    /// A counting sort, which is stable and so breaks ties by index.
    fn by_falling_degree(matrix: Matrix<'_>, arena: &mut Arena<'s>) -> Self {
        let mut rank_of = Table::new(arena.dirty(matrix.bound()));
        let mut next_rank: Table<'_, usize, u16> = Table::new(arena.zeroed(matrix.bound()));
        for (_, degree) in matrix.degrees() {
            next_rank[degree] += 1;
        }
        let mut ranked = 0;
        for count in next_rank.as_mut_slice().iter_mut().rev() {
            (*count, ranked) = (ranked, ranked + *count);
        }
        for (vertex, degree) in matrix.degrees() {
            rank_of[vertex] = next_rank[degree];
            next_rank[degree] += 1;
        }
        let mut vertex_at = Table::new(bytemuck::must_cast_slice_mut(next_rank.into_slice()));
        for vertex in matrix.vertices() {
            vertex_at[Rank::from(rank_of[vertex])] = vertex;
        }
        Self { vertex_at, rank_of }
    }
}

fn color(
    problem: &Problem<'_>,
    draft: &mut Draft<'_>,
    arena: &mut Arena<'_>,
) -> Result<u16, Error> {
    let matrix = problem.graph.matrix();
    let ranking = Ranking::by_falling_degree(matrix, arena);
    let uncolored: &mut Set<Vertex> = arena.set(matrix.bound());
    let open: &mut Set<Vertex> = arena.set(matrix.bound());
    let survivors: &mut Set<Rank> = arena.set(matrix.bound());
    matrix.vertices().for_each(|vertex| uncolored.insert(vertex));

    let mut used = 0;
    for leader in (0..problem.graph.vertex_count()).map(|rank| ranking.vertex_at[rank]) {
        if !uncolored.contains(leader) {
            continue;
        }
        if used == problem.registers {
            return Err(Error::NotFound);
        }
        let register = Register::new(used);
        used += 1;
        open.copy_from(uncolored);
        open.subtract(matrix.row(leader));
        survivors.clear();
        for vertex in open.iter() {
            survivors.insert(ranking.rank_of[vertex].into());
        }
        for vertex in survivors.iter().map(|rank| ranking.vertex_at[rank]) {
            if open.contains(vertex) {
                draft.assign(vertex, register);
                uncolored.remove(vertex);
                open.subtract(matrix.row(vertex));
            }
        }
    }
    Ok(used)
}
