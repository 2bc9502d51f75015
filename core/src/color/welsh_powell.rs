//! Welsh and Powell's colouring (1967).
//!
//! **Method.** Sort the vertices by falling degree, ties by lowest index. Give the first register
//! to every vertex that can take it, in that order; repeat with the next register.
//!
//! A vertex is refused a register only by a neighbour that sorts before it. So one pass that gives
//! each vertex its [lowest free register](FirstFit) has the same result, and that is what runs.
//!
//! **Cost.** O(V²/w + VK/8) time for words of w bits, and VK bits of space.

use super::allocation::Draft;
use super::first_fit::FirstFit;
use super::{Allocation, Error, Problem, strategy};
use crate::graph::Matrix;
use crate::index::Vertex;
use crate::scratch::{self, Arena, larger};
use crate::table::Table;

/// Colours the vertices in order of falling degree.
///
/// This is the fastest and smallest strategy. It never uses more registers than the largest
/// degree + 1.
pub fn welsh_powell<'a>(
    problem: &Problem<'a>,
    scratch: &'a mut [u64],
) -> Result<Allocation<'a>, Error> {
    problem.graph.matrix().specialize(
        #[inline(always)]
        |matrix| color(problem, matrix, scratch),
    )
}

#[inline(always)]
fn color<'a>(
    problem: &Problem<'a>,
    matrix: Matrix<'_>,
    scratch: &'a mut [u64],
) -> Result<Allocation<'a>, Error> {
    let (vertices, degrees) = (matrix.bound(), matrix.degree_bound());
    let registers = degrees.min(problem.registers.into());
    let mut arena = strategy::arena(scratch, room(vertices, registers))?;
    let mut draft = Draft::new(problem.graph, &mut arena);
    sort_by_falling_degree(matrix, degrees, &mut draft.order, &mut arena.nested());

    let mut first_fit = FirstFit::new(vertices, registers, &mut arena.nested());
    for step in 0..problem.graph.vertex_count() {
        let vertex = draft.order[step];
        let register = first_fit.lowest_free(vertex).ok_or(Error::NotFound)?;
        draft.assign(vertex, register);
        first_fit.forbid(register, matrix.row(vertex));
    }
    Ok(draft.finish(arena))
}

pub(super) const fn room(vertices: usize, registers: usize) -> usize {
    let work = larger(scratch::room::<u16>(vertices), FirstFit::room(vertices, registers));
    Draft::room(vertices, registers, work)
}

/// A counting sort of degrees below `degrees`. It is stable, and so breaks ties by index.
#[inline(always)]
fn sort_by_falling_degree(
    matrix: Matrix<'_>,
    degrees: usize,
    order: &mut Table<'_, usize, Vertex>,
    arena: &mut Arena<'_>,
) {
    let mut next_place: Table<'_, usize, u16> = arena.table(degrees);
    for (_, degree) in matrix.degrees() {
        next_place[degree] += 1;
    }
    let mut placed = 0;
    for count in next_place.as_mut_slice().iter_mut().rev() {
        (*count, placed) = (placed, placed + *count);
    }
    for (vertex, degree) in matrix.degrees() {
        let place = &mut next_place[degree];
        order[usize::from(*place)] = vertex;
        *place += 1;
    }
}
