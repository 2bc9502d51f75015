//! Solves one piece of the graph: which searches get to try, and for how long.

use super::anneal::anneal;
use super::board::Board;
use super::budget::Deadline;
use super::exact;
use super::kempe::Chain;
use super::tabu;
use crate::color::constraints::NEVER;
use crate::index::{Color, Maybe, Vertex};
use crate::scratch::{Arena, larger};
use crate::table::Table;

/// A piece of up to so many vertices is searched exactly before anything else.
const SMALL: usize = 32;

/// How a search ended. Later variants are worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    /// With the best colouring there is.
    Solved,
    /// With no proof either way.
    Open,
    /// With the proof that no colouring exists.
    Impossible,
}

pub(super) const fn room(vertices: usize, colors: usize) -> usize {
    larger(exact::room(vertices, colors), larger(Chain::room(vertices), tabu::room(vertices)))
}

/// Completes `colors`, which has no conflicts, for the piece on `board`.
pub(super) fn color(
    board: &mut Board<'_, '_>,
    colors: &mut Table<'_, Vertex, Maybe<Color>>,
    deadline: Deadline,
    arena: &mut Arena<'_>,
) -> Outcome {
    board.fill(colors);
    let size = (board.members.len() * (16 + board.width())) as u64;
    let soon = board.budget.after((20 * size).min(board.budget.left_until(deadline)));
    Chain::new(board, &mut arena.nested()).drain_pool(board, soon);
    board.save(colors);
    if board.pool.len() == 0 {
        return Outcome::Solved;
    }

    // No one knows which search suits a graph, so they take turns, each round twice as long.
    let mut slice = 20 * size;
    let mut exact_steps = if board.members.len() <= SMALL {
        board.budget.allowance()
    } else {
        slice.min(board.budget.left_until(deadline))
    };
    while exact_steps > 0 {
        let verdict =
            exact::search(board, 0, board.budget.after(exact_steps), colors, &mut arena.nested());
        if verdict.complete {
            return if verdict.found.is_some() { Outcome::Solved } else { Outcome::Impossible };
        }
        for search in [tabu::by_eviction, tabu::by_conflicts] {
            let turn = board.budget.after(slice.min(board.budget.left_until(deadline)));
            board.clear();
            board.fill(colors);
            let is_solved = search(board, turn, arena);
            board.save(colors);
            if is_solved {
                return Outcome::Solved;
            }
        }
        slice = (2 * slice).min(u32::MAX.into());
        exact_steps = (slice / 4).min(board.budget.left_until(deadline));
    }
    Outcome::Open
}

/// Makes the spills in `colors`, which has no conflicts, as cheap as it can for the piece.
pub(super) fn spill(
    board: &mut Board<'_, '_>,
    colors: &mut Table<'_, Vertex, Maybe<Color>>,
    deadline: Deadline,
    arena: &mut Arena<'_>,
) -> Outcome {
    /// Beyond this size the exact search only proves what its first bound shows.
    const PROVABLE: usize = 100;
    let members = board.members.len();
    let size = (members * (16 + board.width())) as u64;
    let mut slice = (200 * size).min(board.budget.left_until(deadline));
    loop {
        let price = anneal(board, colors, board.budget.after(slice));
        if price == 0 {
            return Outcome::Solved;
        }
        let left = board.budget.left_until(deadline);
        let exact_steps = match members {
            ..=SMALL => (8 * slice).min(left).max(board.budget.allowance()),
            _ if members <= PROVABLE => slice.min(left),
            _ => (5 * (members as u64).pow(2)).min(left / 4),
        };
        if exact_steps > 4 * (members as u64).pow(2) {
            let verdict = exact::search(
                board,
                price.min(NEVER),
                board.budget.after(exact_steps),
                colors,
                &mut arena.nested(),
            );
            if verdict.complete {
                return if verdict.found.unwrap_or(price) < NEVER {
                    Outcome::Solved
                } else {
                    Outcome::Impossible
                };
            }
        }
        // One long cooling does better than several short ones, so the last round takes all.
        slice = match board.budget.left_until(deadline) {
            0 => return Outcome::Open,
            left if left < 24 * slice || members > PROVABLE => left,
            _ => 4 * slice,
        };
    }
}
