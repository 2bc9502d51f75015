//! Runs a one-pass strategy under constraints.
//!
//! **Method.** Before the pass, each colour is forbidden to the vertices that are not allowed it
//! and to the neighbours of those pinned to it. After the pass, each vertex that found no colour
//! gets the one whose holders among its neighbours are cheapest to spill, if they cost less than
//! it does.
//!
//! **Invariant.** A pinned vertex always finds its colour, and is never evicted.
//!
//! **Cost.** O(K) per restricted vertex, and O(K + degree) per spilled vertex and sweep.

use super::{Draft, FirstFit, Greedy, room_around};
use crate::bits;
use crate::color::constraints::{NEVER, Price};
use crate::color::palette::{Palette, Reach};
use crate::color::{Allocation, Error, Problem};
use crate::counters::Counters;
use crate::index::{Color, Maybe, Vertex};
use crate::scratch::{self, Arena};
use crate::table::{Table, zero};

/// What a strategy may want to know of the constraints.
pub(in crate::color) struct Rules<'a> {
    pub(in crate::color) palette: Palette<'a>,
    pub(in crate::color) problem: &'a Problem<'a>,
    /// Counts the colours that each vertex of a word is denied. As a pointer, it is not linked
    /// into programs without constraints.
    pub(super) count_denied: fn(&FirstFit<'_>, usize, &mut Counters<'_>),
}

pub(super) const fn room(reach: Reach) -> usize {
    reach.room() + scratch::room::<Price>(reach.count)
}

pub(in crate::color) fn color_constrained<'a>(
    strategy: &Greedy,
    problem: &Problem<'a>,
    scratch: &'a mut [u64],
) -> Result<Allocation<'a>, Error> {
    validate(problem)?;
    let (matrix, reach) = (problem.graph.matrix(), Reach::of(problem));
    let work = (strategy.work)(matrix.bound(), reach.count) + room(reach);
    Error::unless_room(scratch.len(), room_around(matrix.bound(), reach.count, work))?;

    let mut spare = Arena::new(scratch);
    let tables = Draft::tables(problem, &mut spare);
    let mut arena = spare.nested();
    let palette = Palette::full(problem, reach, &mut arena);
    let first_fit = FirstFit::new(matrix.bound(), palette.len(), &mut arena);
    let rules = Rules { palette, problem, count_denied };
    let mut draft = Draft::new(matrix, matrix.degree_bound(), first_fit, tables);
    draft.rules = Some(&rules);
    rules.forbid(&mut draft.first_fit);
    (strategy.run)(&mut draft, &mut arena.nested());
    if draft.ran_out {
        rules.rescue(&mut draft, &mut arena.table(palette.len()));
    }

    for vertex in matrix.vertices() {
        let register = draft.colors[vertex].get().map(|color| palette.register(color));
        // The draft's table of colours is the allocation's table of registers.
        draft.colors[vertex] =
            bytemuck::must_cast(Maybe::from(register.or(palette.constraints.pin(vertex))));
    }
    let (lower_bound, constraints) = (palette.pinned() as u16, Some(problem.constraints()));
    let mut allocation = Allocation { lower_bound, constraints, ..draft.finish(problem) };
    allocation.take_stock(spare.nested().set(reach.bound));
    if allocation.stranded && !strategy.lenient {
        Err(Error::NotFound)
    } else {
        Ok(Allocation { spare, ..allocation })
    }
}

fn validate(problem: &Problem<'_>) -> Result<(), Error> {
    let (matrix, constraints) = (problem.graph.matrix(), problem.constraints());
    for (a, pin) in matrix.vertices().filter_map(|vertex| Some((vertex, constraints.pin(vertex)?)))
    {
        if !constraints.allows(a, pin) {
            return Err(Error::PinNotAllowed(a));
        }
        if let Some(b) = matrix.row(a).iter_after(a).find(|&b| constraints.pin(b) == Some(pin)) {
            return Err(Error::ConflictingPins(a, b));
        }
    }
    let unknown =
        constraints.moves.iter().flat_map(|copy| copy.ends).find(|&end| !matrix.contains(end));
    unknown.map_or(Ok(()), |end| Err(Error::UnknownVertex(end)))
}

fn count_denied(first_fit: &FirstFit<'_>, word: usize, counters: &mut Counters<'_>) {
    first_fit.forbidden(word).for_each(|vertices| counters.increment(word, vertices));
}

impl Rules<'_> {
    fn forbid(&self, first_fit: &mut FirstFit<'_>) {
        let (matrix, palette) = (self.problem.graph.matrix(), &self.palette);
        for vertex in matrix.vertices().filter(|&vertex| palette.constraints.restricts(vertex)) {
            while first_fit.open_bank().is_some() {}
            let (word, bit) = bits::locate(vertex);
            for color in palette.colors().filter(|&color| !palette.allows(vertex, color)) {
                first_fit.forbid_word(color, word, bit);
            }
            if let Some(color) = palette.constraints.pin(vertex).and_then(|pin| palette.color(pin))
            {
                first_fit.forbid(color, matrix.row(vertex));
            }
        }
    }

    /// Lets spilled vertices evict cheaper ones, in sweeps, since an evicted one may fit elsewhere.
    fn rescue(&self, draft: &mut Draft<'_, '_>, prices: &mut Table<'_, Color, Price>) {
        const MOST_SWEEPS: usize = 4;
        for _ in 0..MOST_SWEEPS {
            let mut changed = false;
            for vertex in self.problem.contenders() {
                changed |=
                    draft.colors[vertex] == Maybe::NONE && self.evict_for(vertex, draft, prices);
            }
            if !changed {
                break;
            }
        }
    }

    fn evict_for(
        &self,
        vertex: Vertex,
        draft: &mut Draft<'_, '_>,
        prices: &mut Table<'_, Color, Price>,
    ) -> bool {
        let (palette, neighbors) = (&self.palette, draft.matrix.row(vertex));
        // The extra 1 puts a free colour before one whose holders cost nothing.
        let price = |vertex| (palette.constraints.price(vertex) + 1).min(NEVER);
        zero(prices.as_mut_slice());
        for neighbor in neighbors.iter() {
            if let Some(color) = draft.colors[neighbor].get() {
                prices[color] += price(neighbor);
            }
        }
        let allowed = palette.colors().filter(|&color| palette.allows(vertex, color));
        let Some(cheapest) = allowed
            .min_by_key(|&color| prices[color])
            .filter(|&color| prices[color] < price(vertex))
        else {
            return false;
        };
        for neighbor in neighbors.iter() {
            if draft.colors[neighbor] == Maybe::some(cheapest) {
                draft.colors[neighbor] = Maybe::NONE;
            }
        }
        draft.colors[vertex] = Maybe::some(cheapest);
        true
    }
}
