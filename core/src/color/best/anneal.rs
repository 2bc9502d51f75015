//! Looks for cheaper spills by simulated annealing.
//!
//! **Method.** A spilled vertex takes the colour whose holders among its neighbours are cheapest,
//! and they are spilled instead. That always happens if it costs nothing, and otherwise with a
//! chance that falls with the cost and with time. Vertices also wander among their free colours,
//! which opens new gaps.
//!
//! **Invariant.** The colouring has no conflicts, and `best` is never worse than where it began.
//!
//! **Cost.** Up to a deadline: O(K) for a try, and O(degree) for a move.

use super::board::{Board, DENIED};
use super::budget::Deadline;
use super::tabu::lightest;
use crate::color::constraints::{NEVER, Price};
use crate::index::{Color, Maybe, Vertex};
use crate::table::Table;

/// Improves the colouring in `best`, and returns its price.
pub(super) fn anneal(
    board: &mut Board<'_, '_>,
    best: &mut Table<'_, Vertex, Maybe<Color>>,
    deadline: Deadline,
) -> Price {
    const STAGES: u64 = 32;
    let constraints = board.palette.constraints;
    board.clear();
    weigh(board);
    board.fill(best);
    board.save(best);
    let price_of =
        |spilled: &[Vertex]| spilled.iter().map(|&vertex| constraints.price(vertex)).sum::<Price>();
    let (mut least, mut is_saved) = (price_of(board.pool.as_slice()), true);
    let mut paid = least;

    let (typical, steps) = (typical_weight(board), board.budget.left_until(deadline) / STAGES);
    for stage in (0..STAGES).rev() {
        // In 1024ths of a weight: from a sixth of a typical one down to a twenty-fifth.
        let temperature = typical * (40 + 140 * stage / STAGES);
        let stage_end = board.budget.after(steps);
        while board.budget.is_before(stage_end) && board.pool.len() > 0 {
            wander(board);
            let place = board.chance.below(board.pool.len());
            let Some(&vertex) = board.pool.as_slice().get(place) else { break };
            let choice = lightest(board, vertex, 0);
            let loss = u64::from(choice.key.saturating_sub(board.weights[vertex]));
            // The leading zeros of random bits make each further `temperature` half as likely.
            let bits = board.chance.bits();
            let tolerance = temperature * u64::from(16 * bits.leading_zeros() + bits % 16) / 16;
            let Some(color) = choice.candidate.filter(|_| 1024 * loss <= tolerance) else {
                continue;
            };

            let evicted = board.rivals(vertex, color);
            let next = paid - constraints.price(vertex)
                + evicted.map(|v| constraints.price(v)).sum::<Price>();
            if next > least && !core::mem::replace(&mut is_saved, true) {
                board.save(best);
            }
            board.pool.swap_remove(place);
            board.evict_for(vertex, color, 0);
            paid = next;
            if paid < least {
                (least, is_saved) = (paid, false);
            }
        }
    }
    if !is_saved {
        board.save(best);
    }
    least
}

/// Turns prices into weights that are small enough to add up.
fn weigh(board: &mut Board<'_, '_>) {
    let price = |&vertex: &Vertex| board.palette.constraints.price(vertex);
    let finite: Price = board.members.iter().map(price).filter(|&price| price < NEVER).sum();
    let required = board.members.iter().filter(|vertex| price(vertex) == NEVER).count() as u32;
    // A quarter of the range for the finite prices, and up to a half for the others.
    let shift = (finite / u64::from(DENIED / 4)).checked_ilog2().map_or(0, |log| log + 1);
    let heaviest =
        (DENIED / 2).checked_div(required).unwrap_or(0).min((finite >> shift) as u32 + 1);
    for &vertex in board.members {
        let price = board.palette.constraints.price(vertex);
        board.weights[vertex] =
            if price == NEVER { heaviest } else { (price >> shift).max(1) as u32 };
    }
}

/// About the geometric mean of the weights of the spilled vertices, which sets the temperature.
fn typical_weight(board: &Board<'_, '_>) -> u64 {
    let logs = board
        .pool
        .as_slice()
        .iter()
        .map(|&vertex| u64::from(board.weights[vertex].checked_ilog2().unwrap_or(0)));
    let quarters = (4 * logs.sum::<u64>()).checked_div(board.pool.len() as u64).unwrap_or(0);
    ((4 + quarters % 4) << (quarters / 4)) / 4
}

/// Moves a random member to another colour that is free for it.
fn wander(board: &mut Board<'_, '_>) {
    let Some(&vertex) = board.members.get(board.chance.below(board.members.len())) else { return };
    let choice = lightest(board, vertex, 0);
    if let (Some(old), Some(new)) = (board.colors[vertex].get(), choice.candidate)
        && old != new
    {
        board.lift(vertex);
        board.place(vertex, new);
    }
}
