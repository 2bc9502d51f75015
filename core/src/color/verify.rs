//! Checks an allocation, knowing nothing of how it was made.
//!
//! It reads the graph through its public interface only, shares no code with the strategies, and
//! needs no scratch space. It takes time linear in the vertices and edges.

use super::Problem;
use crate::graph::Graph;
use crate::index::{Location, Register, Vertex};

/// What is wrong with an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Violation {
    /// The vertex has no location.
    #[error("{0} has no register")]
    Unassigned(Vertex),
    /// The vertex is in memory, which the problem does not allow.
    #[error("{0} is in memory, but may not be spilled")]
    Spilled(Vertex),
    /// The vertex has a register beyond those on offer.
    #[error("{0} has {1}, which is not on offer")]
    OutOfRange(Vertex, Register),
    /// Two neighbours share a register.
    #[error("{0} and {1} interfere, but both have {2}")]
    Conflict(Vertex, Vertex, Register),
    /// More registers are in use than the largest degree + 1, which always suffice.
    #[error("{used} registers are used, but {limit} always suffice for this graph")]
    Wasteful {
        /// The number of different registers in use.
        used: u16,
        /// The largest degree + 1.
        limit: u16,
    },
}

/// Checks the allocation that `location` describes, and returns the first thing wrong with it.
///
/// Every vertex must have a register on offer, no neighbours may share one, and at most the
/// largest degree + 1 may be in use.
pub fn verify(
    problem: &Problem<'_>,
    location: impl Fn(Vertex) -> Option<Location>,
) -> Result<(), Violation> {
    let graph = problem.graph();
    let register = |vertex| location(vertex).and_then(Location::register);
    for b in graph.vertices() {
        check_location(problem, b, location(b))?;
        let (Some(held), Ok(neighbors)) = (register(b), graph.neighbors(b)) else { continue };
        if let Some(a) = neighbors.take_while(|&a| a < b).find(|&a| register(a) == Some(held)) {
            return Err(Violation::Conflict(a, b, held));
        }
    }
    let (used, limit) = (count_registers(graph, &register), graph.max_degree() as u16 + 1);
    if used > limit { Err(Violation::Wasteful { used, limit }) } else { Ok(()) }
}

fn check_location(
    problem: &Problem<'_>,
    vertex: Vertex,
    location: Option<Location>,
) -> Result<(), Violation> {
    match location {
        None => Err(Violation::Unassigned(vertex)),
        Some(Location::Memory) => Err(Violation::Spilled(vertex)),
        Some(Location::Register(register)) if register.number() >= problem.registers() => {
            Err(Violation::OutOfRange(vertex, register))
        }
        Some(Location::Register(_)) => Ok(()),
    }
}

/// Counts the different registers a word's worth at a time, for want of room for a set of all.
fn count_registers(graph: &Graph, register: &impl Fn(Vertex) -> Option<Register>) -> u16 {
    const WINDOW: usize = usize::BITS as usize;
    let (mut count, mut next) = (0, Some(0));
    while let Some(start) = next.take() {
        let mut seen = 0_usize;
        for index in graph.vertices().filter_map(register).map(Register::index) {
            match index.checked_sub(start) {
                Some(offset) if offset < WINDOW => seen |= 1 << offset,
                Some(_) => next = Some(next.unwrap_or(index).min(index)),
                None => {}
            }
        }
        count += seen.count_ones() as u16;
    }
    count
}
