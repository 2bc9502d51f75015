//! Chaitin's allocator (1982), with the optimistic colouring and the conservative coalescing of
//! Briggs, Cooper and Torczon (1994).
//!
//! **Method.** *Simplify*: [peel](super::peel) off vertices of low degree, lowest first, which
//! keeps the number of registers down when there are plenty. When none is below K, take off the
//! one with the least cost per neighbour anyway. *Select*: colour in reverse; a vertex is spilled
//! only if it then really finds no register. With moves, [`coalesce()`] and do both again.
//!
//! **Cost.** O(V²/w + E + VK) time for words of w bits, and O(E log V) more at worst
//! when there are spills.

mod candidates;
mod coalesce;

use candidates::Candidates;

use super::constraints::NEVER;
use super::greedy::{self, Draft, Greedy};
use super::peel::Peeler;
use super::{Allocation, Error, Problem};
use crate::scratch::Arena;

/// Colours by simplifying the graph, spills by cost and degree, and coalesces moves.
///
/// Coalescing never causes a spill or costs a register.
pub fn chaitin<'a>(problem: &Problem<'a>, scratch: &'a mut [u64]) -> Result<Allocation<'a>, Error> {
    let len = scratch.len();
    let mut allocation = SIMPLIFY_SELECT.color(problem, scratch)?;
    coalesce(problem, &mut allocation, len)?;
    Ok(allocation)
}

pub(super) use coalesce::coalesce;

pub(super) const SIMPLIFY_SELECT: Greedy = Greedy { work, run, lenient: false };

pub(super) const fn room(vertices: usize, registers: usize) -> usize {
    2 * room_for_one_pass(vertices, registers) + coalesce::room(vertices)
}

pub(super) const fn room_for_one_pass(vertices: usize, registers: usize) -> usize {
    greedy::room(vertices, registers, work(vertices, registers))
}

const fn work(vertices: usize, _colors: usize) -> usize {
    Peeler::room(vertices) + Candidates::room(vertices)
}

fn run(draft: &mut Draft<'_, '_>, arena: &mut Arena<'_>) {
    let (rules, colors) = (draft.rules, draft.first_fit.len() as u32);
    let denied = |vertex| rules.map_or(0, |rules| rules.palette.denied(vertex));
    let price = |vertex| rules.map_or(NEVER, |rules| rules.palette.constraints.price(vertex));
    let arena = &mut arena.nested();
    let mut peeler = Peeler::new(draft.matrix, denied, draft.order.as_mut_slice(), arena);
    if let Some(rules) = rules {
        let reserved = draft.matrix.vertices().filter(|&vertex| rules.problem.is_reserved(vertex));
        reserved.for_each(|vertex| peeler.force(vertex, 0));
    }

    while let Some(least) = peeler.least_pressure().filter(|&least| least < colors) {
        peeler.peel_below(least + 1);
    }
    let mut candidates = Candidates::new(&peeler, &price, arena);
    while let Some(candidate) = candidates.cheapest(&peeler) {
        peeler.force(candidate, colors);
    }
    draft.order.as_mut_slice().reverse();
    draft.settle_in_order();
}
