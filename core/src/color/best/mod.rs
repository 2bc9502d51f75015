//! The best allocation that a bounded search can find.
//!
//! **Method.** Colour with Welsh-Powell, and stop if a clique shows that to be optimal. Otherwise
//! take the best of all one-pass strategies as the incumbent, and improve it: get rid of its
//! spills or make them cheaper, then take registers away one by one, then get rid of moves. Each of
//! those is an attempt, which peels the graph, splits it into [blocks], and lets [exact] search,
//! [Kempe chains](kempe), [tabu] search and [annealing](anneal) work on each [piece]. Under
//! register classes, a search over [groups] then chooses which registers to use.
//!
//! **Invariant.** The incumbent never gets worse, so this is never behind another strategy.
//!
//! **Cost.** That of the one-pass strategies, and the steps of the [`Effort`](super::Effort).

mod anneal;
mod attempt;
mod blocks;
mod board;
mod budget;
mod exact;
mod groups;
mod improve;
mod kempe;
mod piece;
mod tabu;

use super::chaitin::{self, SIMPLIFY_SELECT};
use super::greedy::dsatur::{self, DSATUR};
use super::greedy::welsh_powell::WELSH_POWELL;
use super::palette::Reach;
use super::{Allocation, Error, Problem, clique};
use crate::index::{Register, Vertex};
use crate::scratch::{self, larger};

/// Searches for the cheapest spills, then the fewest registers, then the fewest moves.
///
/// It is never worse than another strategy, and costs little more than Welsh-Powell when that is
/// optimal. The result has its [lower bound](Allocation::lower_bound) already. Unless pins or
/// allowed sets say otherwise, the registers in use are the lowest, without gaps.
///
/// How long it searches is up to [`Problem::with_effort`]. A search that finishes is a proof, and
/// raises the lower bound or gives [`Error::Impossible`].
pub fn best<'a>(problem: &Problem<'a>, scratch: &'a mut [u64]) -> Result<Allocation<'a>, Error> {
    let len = scratch.len();
    let mut allocation = WELSH_POWELL.lenient().color(problem, scratch)?;
    allocation.find_lower_bound();
    if allocation.is_optimal() && problem.constraints().moves.is_empty() {
        return Ok(allocation);
    }
    search(problem, &mut allocation, len)?;
    Ok(allocation)
}

fn search(
    problem: &Problem<'_>,
    allocation: &mut Allocation<'_>,
    scratch_len: usize,
) -> Result<(), Error> {
    let (vertices, reach) = (problem.graph.vertex_bound(), Reach::of(problem));
    let has_moves = !problem.constraints().moves.is_empty();
    let searching = improve::room(vertices, improve::width(problem, allocation, reach), reach);
    let work = larger(rivals_room(vertices, reach.bound, has_moves), searching);
    Error::unless_room(scratch_len, kept_room(vertices) + work)?;

    if !allocation.is_optimal() {
        let clique = clique::from_many_seeds(problem, &mut allocation.spare);
        allocation.offer_clique(clique);
    }
    if allocation.lower_bound > problem.registers && !problem.constraints().spill {
        return Err(Error::Impossible);
    }
    allocation
        .compete_with(problem, |problem, scratch| DSATUR.lenient().color(problem, scratch).ok());
    // DSATUR is exact on bipartite graphs.
    let took_more_than_two =
        allocation.registers_used > 2 || (allocation.spills && problem.registers >= 2);
    if took_more_than_two
        && !problem.graph.vertices().any(|vertex| problem.constraints().restricts(vertex))
    {
        allocation.lower_bound = allocation.lower_bound.max(3);
    }
    if allocation.is_optimal() && !has_moves {
        return Ok(());
    }
    allocation.compete_with(problem, |problem, scratch| {
        let len = scratch.len();
        let mut rival = SIMPLIFY_SELECT.lenient().color(problem, scratch).ok()?;
        chaitin::coalesce(problem, &mut rival, len).ok().map(|()| rival)
    });
    improve::improve(problem, allocation, reach)
}

pub(super) const fn room(vertices: usize, registers: usize) -> usize {
    let search = improve::room(vertices, registers, Reach::at_most(registers));
    kept_room(vertices) + larger(rivals_room(vertices, registers, true), search)
}

/// The room of the result, with both its cliques.
const fn kept_room(vertices: usize) -> usize {
    scratch::room::<Register>(vertices)
        + 2 * scratch::room::<Vertex>(vertices)
        + clique::room_from_many_seeds(vertices)
}

const fn rivals_room(vertices: usize, registers: usize, has_moves: bool) -> usize {
    let chaitin = if has_moves {
        chaitin::room(vertices, registers)
    } else {
        chaitin::room_for_one_pass(vertices, registers)
    };
    larger(dsatur::room(vertices, registers), chaitin)
}
