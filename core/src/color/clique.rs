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

use super::greedy::sort_by_falling_degree;
use super::{Constraints, Error, Problem};
use crate::bits::Set;
use crate::graph::Matrix;
use crate::index::{Register, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::{List, Table};

/// Finds vertices that all interfere with each other, as many as a quick search can.
///
/// If they outnumber the registers, no allocation without spills exists, and they are the reason.
/// A scratch buffer that suits any strategy for this graph will do.
pub fn find_clique<'a>(
    problem: &Problem<'_>,
    scratch: &'a mut [u64],
) -> Result<&'a [Vertex], Error> {
    Error::unless_room(scratch.len(), room_from_many_seeds(problem.graph.vertex_bound()))?;
    Ok(from_many_seeds(problem, &mut Arena::new(scratch)))
}

pub(super) const fn room(vertices: usize, most: usize) -> usize {
    scratch::room::<Vertex>(most) + set_room(vertices)
}

pub(super) const fn room_from_many_seeds(vertices: usize) -> usize {
    scratch::room::<Vertex>(vertices) + room(vertices, vertices)
}

/// The best of the cliques around the vertices of highest degree.
pub(super) fn from_many_seeds<'s>(problem: &Problem<'_>, arena: &mut Arena<'s>) -> &'s [Vertex] {
    /// Seeds are tried until they have taken about so many steps.
    const STEPS: usize = 3_000_000;
    let matrix = problem.graph.matrix();
    let most = matrix.degree_bound();
    let mut order = Table::new(arena.dirty(problem.graph.vertex_count()));
    sort_by_falling_degree(matrix, arena.nested().dirty(most), &mut order);
    let search =
        Search::new(matrix, order.into_slice(), Some(problem.constraints()), problem.registers);

    let (mut best_seed, mut best_len, mut steps) = (0, 0, 0);
    for (seed, &vertex) in search.order.iter().enumerate() {
        if matrix.degree(vertex) < best_len || steps > STEPS {
            break;
        }
        let len = search.around(seed, most, &mut arena.nested()).len();
        if len > best_len {
            (best_seed, best_len) = (seed, len);
        }
        steps += 2 * (matrix.bound() + len * set_room(matrix.bound()));
    }
    search.around(best_seed, most, arena)
}

pub(super) struct Search<'a> {
    matrix: Matrix<'a>,
    order: &'a [Vertex],
    pins: &'a [Option<Register>],
    offered: u16,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        matrix: Matrix<'a>,
        order: &'a [Vertex],
        constraints: Option<&Constraints<'a>>,
        offered: u16,
    ) -> Self {
        Self {
            matrix,
            order,
            pins: constraints.map_or(&[], |constraints| constraints.pins),
            offered,
        }
    }

    /// A clique of at most `most` vertices with `order[seed]` in it.
    #[inline]
    pub(super) fn around<'s>(
        &self,
        seed: usize,
        most: usize,
        arena: &mut Arena<'s>,
    ) -> &'s [Vertex] {
        let Some((earlier, [seed, later @ ..])) = self.order.split_at_checked(seed) else {
            return &[];
        };
        let mut clique = arena.list(most);
        let mut grow = |backwards: bool| {
            let common = arena.nested().copy_of(self.matrix.row(*seed));
            clique.clear();
            self.admit(*seed, &mut clique);
            match backwards {
                true => self.extend(&mut clique, common, earlier.iter().rev()),
                false => self.extend(&mut clique, common, earlier.iter()),
            }
            self.extend(&mut clique, common, later.iter());
            clique.len()
        };
        let first_try = grow(true);
        if first_try < most && grow(false) < first_try {
            grow(true);
        }
        clique.into_slice()
    }

    #[inline]
    fn extend<'v>(
        &self,
        clique: &mut List<'_, Vertex>,
        common: &mut Set<Vertex>,
        mut candidates: impl Iterator<Item = &'v Vertex>,
    ) {
        while !clique.is_full()
            && let Some(&member) = candidates.find(|&&vertex| common.contains(vertex))
        {
            if self.admit(member, clique) {
                common.intersect(self.matrix.row(member));
            }
        }
    }

    /// A vertex in a reserved register needs none of those on offer, and so stays out.
    #[inline]
    fn admit(&self, vertex: Vertex, clique: &mut List<'_, Vertex>) -> bool {
        let reserved = matches!(self.pins.get(vertex.index()), Some(Some(pin)) if pin.number() >= self.offered);
        if !reserved {
            clique.push(vertex);
        }
        !reserved
    }
}
