//! Local searches that complete a colouring in which a few vertices have no colour yet.
//!
//! Each move is the best that is not tabu, and makes its own undoing tabu for a while. The
//! searches differ in what they relax, and each solves graphs that the other cannot.
//!
//! **Cost.** Up to a deadline. A move takes O(degree), and O(K) per vertex that is in trouble.

use super::board::{Board, DENIED};
use super::budget::{Deadline, Least};
use crate::bits;
use crate::index::{Color, Idx, Vertex};
use crate::scratch::{Arena, set_room};

pub(super) const fn room(vertices: usize) -> usize {
    set_room(vertices)
}

/// The least loaded colour for `vertex` that is not tabu.
#[inline(always)]
pub(super) fn lightest(board: &mut Board<'_, '_>, vertex: Vertex, turn: u32) -> Least<u32, Color> {
    let (mut least, mut chance) = (Least::up_to(DENIED - 1), board.chance);
    for (index, &load) in board.loads(vertex).iter().enumerate() {
        let color = Color::from_index(index);
        if load <= least.key && !board.is_banned(vertex, color, turn) {
            least.offer(load, color, &mut chance);
        }
    }
    board.chance = chance;
    board.budget.spend(30 + 2 * board.width());
    least
}

/// Keeps the colouring free of conflicts: a vertex from the pool evicts the lightest neighbours
/// that it can, and grows heavier each time, so that hard vertices come to stay.
pub(super) fn by_eviction(
    board: &mut Board<'_, '_>,
    deadline: Deadline,
    _: &mut Arena<'_>,
) -> bool {
    const HEAVIEST: u32 = DENIED >> 16;
    let mut turn = 0;
    while board.pool.len() > 0 && board.budget.is_before(deadline) {
        turn += 1;
        let place = board.chance.below(board.pool.len());
        let Some(&vertex) = board.pool.as_slice().get(place) else { break };
        board.weights[vertex] = (board.weights[vertex] + 1).min(HEAVIEST);
        if let Some(color) = lightest(board, vertex, turn).candidate {
            board.pool.swap_remove(place);
            let until = turn + 1 + (board.pool.len() * 3 / 5 + board.chance.below(10)) as u32;
            board.evict_for(vertex, color, until);
        }
    }
    board.pool.len() == 0
}

/// Colours every vertex, and recolours those in conflict until none is: `TabuCol`, by Hertz and
/// de Werra (1987), with the tenure of Galinier and Hao (1999).
pub(super) fn by_conflicts(
    board: &mut Board<'_, '_>,
    deadline: Deadline,
    arena: &mut Arena<'_>,
) -> bool {
    // Holds every vertex in conflict, and sheds the others as it meets them.
    let suspects = arena.nested().set(board.matrix.bound());
    let recolor = |board: &mut Board<'_, '_>, suspects: &mut bits::Set<Vertex>, vertex, color| {
        board.lift(vertex);
        board.place(vertex, color);
        suspects.insert(vertex);
        board.rivals(vertex, color).for_each(|other| suspects.insert(other));
    };
    while let Some(vertex) = board.pool.pop() {
        let Some(color) = lightest(board, vertex, 0).candidate else { return false };
        recolor(board, suspects, vertex, color);
    }
    let (mut turn, mut excess) = (0, 0_i32);
    while board.budget.is_before(deadline) {
        turn += 1;
        let (best, troubled) = best_recoloring(board, suspects, turn, excess);
        if troubled == 0 {
            return true;
        }
        if let Some((vertex, from, to)) = best.candidate {
            excess = (excess + best.key).max(0);
            let until = turn + 1 + (troubled * 3 / 5 + board.chance.below(10)) as u32;
            board.ban(vertex, from, until);
            recolor(board, suspects, vertex, to);
        }
    }
    false
}

/// The move that changes the number of conflicts for the best, and the number of vertices in
/// conflict. A tabu move counts if it sets a record, from which we are `excess` conflicts away.
#[inline]
fn best_recoloring(
    board: &mut Board<'_, '_>,
    suspects: &mut bits::Set<Vertex>,
    turn: u32,
    excess: i32,
) -> (Least<i32, (Vertex, Color, Color)>, usize) {
    let (mut best, mut troubled, mut chance) = (Least::up_to(i32::from(u16::MAX)), 0, board.chance);
    for word in 0..suspects.words().len() {
        for vertex in bits::members(word, suspects.word(word)) {
            let Some(from) =
                board.colors[vertex].get().filter(|&color| board.load(vertex, color) > 0)
            else {
                suspects.remove(vertex);
                continue;
            };
            troubled += 1;
            let now = board.load(vertex, from) as i32;
            for (index, &load) in board.loads(vertex).iter().enumerate() {
                let (change, to) = (load as i32 - now, Color::from_index(index));
                if change <= best.key
                    && to != from
                    && (change + excess < 0 || !board.is_banned(vertex, to, turn))
                {
                    best.offer(change, (vertex, from, to), &mut chance);
                }
            }
        }
    }
    board.chance = chance;
    board.budget.spend(40 + 2 * set_room(board.matrix.bound()) + troubled * (12 + board.width()));
    (best, troubled)
}
