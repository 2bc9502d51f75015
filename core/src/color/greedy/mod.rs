//! What the one-pass strategies share.
//!
//! Such a strategy only chooses which vertex goes next. A [`Draft`] gives that vertex its lowest
//! free colour, and [`rules`] turns constraints into forbidden colours and decides what happens
//! when none is free.

mod draft;
pub(super) mod dsatur;
mod first_fit;
mod rules;
pub(super) mod welsh_powell;

pub(super) use draft::Draft;
use first_fit::FirstFit;
pub(super) use rules::color_constrained;
pub(super) use welsh_powell::sort_by_falling_degree;

use super::palette::Reach;
use super::{Allocation, Error, Problem, clique};
use crate::index::{Register, Vertex};
use crate::scratch::{self, Arena, larger};

/// A one-pass strategy.
#[derive(Clone, Copy)]
pub(super) struct Greedy {
    /// The room that `run` takes, for so many vertices and colours.
    pub(super) work: fn(usize, usize) -> usize,
    /// Settles every vertex of the draft.
    pub(super) run: fn(&mut Draft<'_, '_>, &mut Arena<'_>),
    /// Whether a vertex that must have a register may be left without, for a search to mend.
    pub(super) lenient: bool,
}

/// The type of [`color_constrained`].
pub(super) type Driver =
    for<'a> fn(&Greedy, &Problem<'a>, &'a mut [u64]) -> Result<Allocation<'a>, Error>;

/// The room for any problem of this size, if the strategy's own `work` takes so much.
pub(super) const fn room(vertices: usize, registers: usize, work: usize) -> usize {
    room_around(vertices, registers, work + rules::room(Reach::at_most(registers)))
}

/// The room for the result and, behind it, the draft and `work`, and later the clique.
const fn room_around(vertices: usize, colors: usize, work: usize) -> usize {
    let result = scratch::room::<Register>(vertices) + scratch::room::<Vertex>(vertices);
    result + larger(FirstFit::room(vertices, colors) + work, clique::room(vertices, colors))
}

impl Greedy {
    pub(super) const fn lenient(self) -> Self {
        Self { lenient: true, ..self }
    }

    #[inline(always)]
    pub(super) fn color<'a>(
        &self,
        problem: &Problem<'a>,
        scratch: &'a mut [u64],
    ) -> Result<Allocation<'a>, Error> {
        match problem.constrained {
            Some(constrained) => (constrained.color)(self, problem, scratch),
            None => self.color_plain(problem, scratch),
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn color_plain<'a>(
        &self,
        problem: &Problem<'a>,
        scratch: &'a mut [u64],
    ) -> Result<Allocation<'a>, Error> {
        problem.graph.matrix().specialize(
            #[inline(always)]
            |matrix| {
                let (vertices, degree_bound) = (matrix.bound(), matrix.degree_bound());
                let colors = degree_bound.min(problem.registers.into());
                Error::unless_room(
                    scratch.len(),
                    room_around(vertices, colors, (self.work)(vertices, colors)),
                )?;

                let mut spare = Arena::new(scratch);
                let tables = Draft::tables(problem, &mut spare);
                let mut arena = spare.nested();
                let first_fit = FirstFit::new(vertices, colors, &mut arena);
                let mut draft = Draft::new(matrix, degree_bound, first_fit, tables);
                (self.run)(&mut draft, &mut arena);
                if draft.ran_out && !self.lenient {
                    return Err(Error::NotFound);
                }
                // Here colours are registers, and first fit leaves no gaps among them.
                let (registers_used, spills) = (draft.color_bound, draft.ran_out);
                let allocation = draft.finish(problem);
                Ok(Allocation { spare, registers_used, spills, stranded: spills, ..allocation })
            },
        )
    }
}
