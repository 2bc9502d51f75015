//! Colours webs through the graph level.
//!
//! Vertices are numbered in the order in which the webs begin. That keeps the edges near the
//! diagonal of the matrix, so that the searches touch few words of each row.

use super::{Error, Sweep, Webs, reserve};
use crate::bits::Word;
use crate::color::{self, Constraints, Effort, Problem, Strategy};
use crate::graph::{GraphIn, MAX_VERTICES, storage_len, storage_room};
use crate::index::{Idx, Maybe, Register, Vertex};
use crate::scratch::{Arena, room};
use crate::table::broken;

/// A run of the graph level.
#[derive(Clone, Copy)]
pub(super) struct Coloring {
    pub(super) registers: u16,
    pub(super) strategy: Strategy,
    pub(super) effort: Effort,
    pub(super) spill: bool,
}

pub(super) fn check_size(webs: usize) -> Result<(), Error> {
    if webs > MAX_VERTICES { Err(Error::TooManyWebs(webs)) } else { Ok(()) }
}

impl Coloring {
    /// Fills in the register of each web, and tells whether that is proven optimal.
    pub(super) fn run(
        self,
        webs: &Webs<'_>,
        sweep: &Sweep<'_>,
        registers: &mut [Maybe<Register>],
        arena: &mut Arena<'_>,
    ) -> Result<bool, Error> {
        check_size(webs.len())?;
        // The colouring needs about as much as Welsh-Powell, and asking for that too saves a retry.
        let least = Strategy::WelshPowell.scratch_len(webs.len(), 0);
        reserve(arena, storage_room(webs.len()) + room::<Vertex>(webs.len()) + least)?;
        let arena = &mut arena.nested();
        let words =
            bytemuck::must_cast_slice_mut::<u64, Word>(arena.dirty(storage_room(webs.len())));
        let mut graph = GraphIn::with_storage(&mut words[..storage_len(webs.len())]);
        let vertices: &mut [Vertex] = arena.dirty(webs.len());
        for web in sweep.webs() {
            vertices[web.index()] =
                graph.new_vertex().unwrap_or_else(|_| broken(Vertex::from_index(0)));
        }
        let edges = sweep.interferences().map(|(a, b)| (vertices[a.index()], vertices[b.index()]));
        graph.add_edges(edges).unwrap_or_else(|_| broken(()));

        let constraints = Constraints { spill: true, ..Constraints::NONE };
        let problem = Problem::new(&graph, self.registers).with_effort(self.effort);
        let problem = if self.spill { problem.with_constraints(&constraints) } else { problem };
        let free = arena.len();
        let allocation =
            self.strategy.color(&problem, arena.lend()).map_err(|error| match error {
                color::Error::ScratchTooSmall { needed } => {
                    Error::ScratchTooSmall { needed: needed - free }
                }
                color::Error::Impossible => Error::Impossible,
                _ => Error::NotFound,
            })?;
        registers
            .iter_mut()
            .zip(&*vertices)
            .for_each(|(register, &vertex)| *register = allocation.register(vertex).into());
        Ok(allocation.is_optimal())
    }
}
