//! An allocation in the making.

use super::first_fit::FirstFit;
use super::rules::Rules;
use crate::color::{Allocation, Problem};
use crate::graph::Matrix;
use crate::index::{Color, Idx, Maybe, Vertex};
use crate::scratch::Arena;
use crate::table::Table;

/// It borrows the result's tables for `'a`, and room to work in for `'w`.
pub(in crate::color) struct Draft<'a, 'w> {
    pub(in crate::color) matrix: Matrix<'a>,
    /// One more than the largest degree.
    pub(super) degree_bound: usize,
    pub(in crate::color) first_fit: FirstFit<'w>,
    pub(in crate::color) rules: Option<&'w Rules<'w>>,
    /// Meaningful only for the vertices that are settled.
    pub(super) colors: Table<'a, Vertex, Maybe<Color>>,
    /// The vertices that are settled, in order. The rest is the strategy's to use.
    pub(in crate::color) order: Table<'a, usize, Vertex>,
    settled: usize,
    /// One more than the highest colour given.
    pub(super) color_bound: u16,
    /// Whether some vertex found no free colour.
    pub(super) ran_out: bool,
}

type Tables<'a> = (&'a mut [Maybe<Color>], &'a mut [Vertex]);

impl<'a, 'w> Draft<'a, 'w> {
    /// Takes the room of the result, which comes first in the scratch buffer.
    #[inline(always)]
    pub(super) fn tables(problem: &Problem<'_>, arena: &mut Arena<'a>) -> Tables<'a> {
        (arena.dirty(problem.graph.vertex_bound()), arena.dirty(problem.graph.vertex_count()))
    }

    #[inline(always)]
    pub(super) fn new(
        matrix: Matrix<'a>,
        degree_bound: usize,
        first_fit: FirstFit<'w>,
        (colors, order): Tables<'a>,
    ) -> Self {
        let (colors, order) = (Table::new(colors), Table::new(order));
        Self {
            matrix,
            degree_bound,
            first_fit,
            rules: None,
            colors,
            order,
            settled: 0,
            color_bound: 0,
            ran_out: false,
        }
    }

    /// Gives `vertex` its lowest free colour, or spills it. The caller tells the neighbours.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn settle(&mut self, vertex: Vertex) -> Option<Color> {
        let color = self.first_fit.lowest_free(vertex);
        self.colors[vertex] = color.into();
        self.order[self.settled] = vertex;
        self.settled += 1;
        match color {
            Some(color) => self.color_bound = self.color_bound.max(color.index() as u16 + 1),
            None => self.ran_out = true,
        }
        color
    }

    /// The allocation whose registers are numbered as the colours are. Nothing is counted yet.
    #[inline(always)]
    pub(super) fn finish(self, problem: &Problem<'a>) -> Allocation<'a> {
        Allocation {
            matrix: self.matrix,
            constraints: None,
            registers: bytemuck::must_cast_slice_mut(self.colors.into_slice()),
            order: self.order.into_slice(),
            clique: &[],
            spare: Arena::default(),
            offered: problem.registers,
            registers_used: 0,
            lower_bound: 0,
            spills: false,
            stranded: false,
            spills_proven: false,
        }
    }

    /// Settles all vertices in the order that the strategy has put them in.
    #[inline(always)]
    pub(in crate::color) fn settle_in_order(&mut self) {
        for step in 0..self.order.as_mut_slice().len() {
            let vertex = self.order[step];
            if let Some(color) = self.settle(vertex) {
                self.first_fit.forbid(color, self.matrix.row(vertex));
            }
        }
    }
}
