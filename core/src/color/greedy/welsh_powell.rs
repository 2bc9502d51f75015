//! Welsh and Powell's colouring (1967).
//!
//! **Method.** Sort the vertices by falling degree, ties by lowest index. Give the first register
//! to every vertex that can take it, in that order; repeat with the next register.
//!
//! A vertex is refused a register only by a neighbour that sorts before it. So one pass that gives
//! each vertex its [lowest free register](super::first_fit) has the same result, and that is what runs.
//!
//! **Cost.** O(V²/w + VK/8) time for words of w bits, and VK bits of space.

use super::{Draft, Greedy};
use crate::color::{Allocation, Error, Problem};
use crate::graph::Matrix;
use crate::index::Vertex;
use crate::scratch::Arena;
use crate::table::{Table, span_mut, zero};

/// Colours the vertices in order of falling degree.
///
/// This is the fastest and smallest strategy. It ignores moves, and of the strategies it spills
/// the most.
pub fn welsh_powell<'a>(
    problem: &Problem<'a>,
    scratch: &'a mut [u64],
) -> Result<Allocation<'a>, Error> {
    WELSH_POWELL.color(problem, scratch)
}

pub(in crate::color) const WELSH_POWELL: Greedy = Greedy { work: |_, _| 0, run, lenient: false };

pub(in crate::color) const fn room(vertices: usize, registers: usize) -> usize {
    super::room(vertices, registers, 0)
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn run(draft: &mut Draft<'_, '_>, _: &mut Arena<'_>) {
    // No vertex has a colour yet, so their table serves for counting.
    let counts = bytemuck::must_cast_slice_mut(draft.colors.as_mut_slice());
    sort_by_falling_degree(draft.matrix, span_mut(counts, 0, draft.degree_bound), &mut draft.order);
    draft.settle_in_order();
}

/// A counting sort, with a place in `counts` for each degree. Being stable, it breaks ties by index.
#[inline(always)]
pub(in crate::color) fn sort_by_falling_degree(
    matrix: Matrix<'_>,
    counts: &mut [u16],
    order: &mut Table<'_, usize, Vertex>,
) {
    zero(counts);
    let mut next_place = Table::<usize, _>::new(counts);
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
