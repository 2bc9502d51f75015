//! Checks an allocation, knowing nothing of how it was made.
//!
//! It reads the graph through its public interface only, shares no code with the strategies, and
//! needs no scratch space. It takes time linear in the vertices and edges.

use super::{Constraints, Problem, SpillCost};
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
    /// The vertex is not in the register that it is pinned to.
    #[error("{0} is pinned to {1}, but is not there")]
    OffPin(Vertex, Register),
    /// The vertex has a register outside its allowed set.
    #[error("{0} has {1}, which it is not allowed")]
    NotAllowed(Vertex, Register),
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
/// largest degree + 1 may be in use. Under [`Constraints`], a vertex must keep to its pin and its
/// allowed set, and may be in memory if they say so. Pins and allowed sets waive the limit on use.
pub fn verify(
    problem: &Problem<'_>,
    location: impl Fn(Vertex) -> Option<Location>,
) -> Result<(), Violation> {
    let graph = problem.graph();
    let register = |vertex| location(vertex).and_then(Location::register);
    let mut limited = true;
    for b in graph.vertices() {
        let at = location(b).ok_or(Violation::Unassigned(b))?;
        match problem.constrained {
            Some(it) => {
                limited &= (it.check)(it.constraints, problem.registers(), b, at)? == Freedom::Any;
            }
            None => check_offered(problem.registers(), b, at)?,
        }
        let (Some(held), Ok(neighbors)) = (register(b), graph.neighbors(b)) else { continue };
        if let Some(a) = neighbors.take_while(|&a| a < b).find(|&a| register(a) == Some(held)) {
            return Err(Violation::Conflict(a, b, held));
        }
    }
    let (used, limit) = (count_registers(graph, &register), graph.max_degree() as u16 + 1);
    if limited && used > limit { Err(Violation::Wasteful { used, limit }) } else { Ok(()) }
}

fn check_offered(offered: u16, vertex: Vertex, location: Location) -> Result<(), Violation> {
    match location {
        Location::Memory => Err(Violation::Spilled(vertex)),
        Location::Register(register) if register.number() >= offered => {
            Err(Violation::OutOfRange(vertex, register))
        }
        Location::Register(_) => Ok(()),
    }
}

/// Which registers a vertex may have.
#[derive(PartialEq, Eq)]
pub(super) enum Freedom {
    Any,
    Restricted,
}

/// The type of [`check_constraints`].
pub(super) type Check = fn(&Constraints<'_>, u16, Vertex, Location) -> Result<Freedom, Violation>;

pub(super) fn check_constraints(
    constraints: &Constraints<'_>,
    offered: u16,
    vertex: Vertex,
    location: Location,
) -> Result<Freedom, Violation> {
    let pin = constraints.pins.get(vertex.index()).copied().flatten();
    let allowed = constraints.allowed.get(vertex.index()).copied().flatten();
    let may_spill =
        constraints.spill && constraints.costs.get(vertex.index()) != Some(&SpillCost::Never);
    match pin {
        Some(pin) if location != Location::Register(pin) => {
            return Err(Violation::OffPin(vertex, pin));
        }
        Some(_) => {}
        None if location == Location::Memory && may_spill => {}
        None => check_offered(offered, vertex, location)?,
    }
    if let (Some(allowed), Location::Register(register)) = (allowed, location)
        && allowed.get(register.index()).as_deref() != Some(&true)
    {
        return Err(Violation::NotAllowed(vertex, register));
    }
    Ok(if pin.is_some() || allowed.is_some() { Freedom::Restricted } else { Freedom::Any })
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
