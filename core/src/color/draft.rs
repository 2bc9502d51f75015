//! An allocation in the making. A greedy strategy only chooses which vertex goes next.

use super::first_fit::FirstFit;
use super::{Allocation, Error, Problem, clique, strategy};
use crate::graph::Matrix;
use crate::index::{Color, Register, Vertex};
use crate::scratch::{Arena, larger, room};
use crate::table::Table;

pub(super) struct Draft<'a> {
    pub(super) matrix: Matrix<'a>,
    /// One more than the largest degree.
    pub(super) degree_bound: usize,
    pub(super) first_fit: FirstFit<'a>,
    pub(super) colors: Table<'a, Vertex, Color>,
    /// The vertices that are settled, in order. The rest is the strategy's to use.
    pub(super) order: Table<'a, usize, Vertex>,
    settled: usize,
    highest: Color,
}

impl<'a> Draft<'a> {
    /// The room for a draft and for what comes after it: the strategy's `work`, then the clique.
    pub(super) const fn room(vertices: usize, registers: usize, work: usize) -> usize {
        let own = room::<Color>(vertices) + room::<Vertex>(vertices);
        own + FirstFit::room(vertices, registers) + larger(work, clique::room(vertices, registers))
    }

    /// An empty draft, and the arena for a strategy whose `work` takes so much room.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn start(
        problem: &Problem<'_>,
        matrix: Matrix<'a>,
        work: fn(usize, usize) -> usize,
        scratch: &'a mut [u64],
    ) -> Result<(Self, Arena<'a>), Error> {
        let (vertices, degree_bound) = (matrix.bound(), matrix.degree_bound());
        let registers = degree_bound.min(problem.registers.into());
        let needed = Self::room(vertices, registers, work(vertices, registers));
        let mut arena = strategy::arena(scratch, needed)?;
        let draft = Self {
            matrix,
            degree_bound,
            first_fit: FirstFit::new(vertices, registers, &mut arena),
            colors: Table::new(arena.dirty(vertices)),
            order: Table::new(arena.dirty(problem.graph.vertex_count())),
            settled: 0,
            highest: Color::NONE,
        };
        Ok((draft, arena))
    }

    /// Gives `vertex` its lowest free register. The caller forbids that to the neighbours.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn settle(&mut self, vertex: Vertex) -> Option<Register> {
        let register = self.first_fit.lowest_free(vertex)?;
        self.colors[vertex] = Color::of(register);
        self.highest = self.highest.max(Color::of(register));
        self.order[self.settled] = vertex;
        self.settled += 1;
        Some(register)
    }

    #[inline]
    pub(super) fn finish(self, spare: Arena<'a>) -> Allocation<'a> {
        Allocation {
            matrix: self.matrix,
            colors: self.colors.into_slice(),
            order: self.order.into_slice(),
            registers_used: self.highest.register().map_or(0, |highest| highest.number() + 1),
            clique: &[],
            spare: Some(spare),
        }
    }
}
