//! Kempe chains: connected sets of vertices in two colours, which can trade them without conflict.
//!
//! They serve twice: to free a colour for a vertex that has none, and to bring the ends of a move
//! into one colour (the recolouring of Hack and Goos, 2008). Neither can cause a spill.
//!
//! **Cost.** O(CV/w) to find a chain of C vertices, for words of w bits.

use super::board::{Board, DENIED};
use super::budget::Deadline;
use crate::bits::{self, Set};
use crate::color::Move;
use crate::index::{Color, Idx, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::List;

pub(super) struct Chain<'s> {
    list: List<'s, Vertex>,
    set: &'s mut Set<Vertex>,
    colors: [Color; 2],
}

impl<'s> Chain<'s> {
    pub(super) const fn room(vertices: usize) -> usize {
        scratch::room::<Vertex>(vertices) + set_room(vertices)
    }

    pub(super) fn new(board: &Board<'_, '_>, arena: &mut Arena<'s>) -> Self {
        let vertices = board.matrix.bound();
        Self {
            list: arena.list(vertices),
            set: arena.set(vertices),
            colors: [Color::from_index(0); 2],
        }
    }

    /// Becomes the chain through `starts`. It fails as soon as a member is `barred`, or may not
    /// have the other colour.
    fn grow(
        &mut self,
        board: &mut Board<'_, '_>,
        colors: [Color; 2],
        starts: &Set<Vertex>,
        barred: impl Fn(&Board<'_, '_>, Vertex) -> bool,
    ) -> bool {
        while let Some(vertex) = self.list.pop() {
            self.set.remove(vertex);
        }
        self.colors = colors;
        self.absorb(board, starts, colors[0]);
        let mut next = 0;
        while let Some(&vertex) = self.list.as_slice().get(next) {
            let other = self.other_color(board, vertex);
            if board.load(vertex, other) >= DENIED || barred(board, vertex) {
                return false;
            }
            self.absorb(board, board.matrix.row(vertex), other);
            next += 1;
        }
        true
    }

    /// Adds those of `vertices` that hold `color`.
    fn absorb(&mut self, board: &mut Board<'_, '_>, vertices: &Set<Vertex>, color: Color) {
        board.budget.spend(20 + 2 * set_room(board.matrix.bound()));
        for (word, &bits) in vertices.words().iter().enumerate() {
            for vertex in
                bits::members(word, bits & board.holders[color].word(word) & !self.set.word(word))
            {
                self.set.insert(vertex);
                self.list.push(vertex);
            }
        }
    }

    fn other_color(&self, board: &Board<'_, '_>, vertex: Vertex) -> Color {
        let [first, second] = self.colors;
        if board.colors[vertex].get() == Some(first) { second } else { first }
    }

    fn swap(&self, board: &mut Board<'_, '_>) {
        for &vertex in self.list.as_slice() {
            let other = self.other_color(board, vertex);
            board.lift(vertex);
            board.place(vertex, other);
        }
    }

    /// Colours vertices of the pool, for as long as a swap frees a colour for the next one.
    pub(super) fn drain_pool(&mut self, board: &mut Board<'_, '_>, deadline: Deadline) {
        while let Some(&vertex) = board.pool.as_slice().last()
            && let Some(color) = self.free_a_color(board, vertex, deadline)
        {
            board.pool.pop();
            board.place(vertex, color);
        }
    }

    fn free_a_color(
        &mut self,
        board: &mut Board<'_, '_>,
        vertex: Vertex,
        deadline: Deadline,
    ) -> Option<Color> {
        let (palette, neighbors) = (board.palette, board.matrix.row(vertex));
        for wanted in palette.colors() {
            let arrives = |board: &Board<'_, '_>, v| {
                neighbors.contains(v) && board.colors[v].get() != Some(wanted)
            };
            for other in palette.colors().filter(|&other| other != wanted) {
                if board.load(vertex, wanted) >= DENIED || !board.budget.is_before(deadline) {
                    break;
                }
                if self.grow(board, [wanted, other], neighbors, arrives) {
                    self.swap(board);
                    return Some(wanted);
                }
            }
        }
        None
    }

    /// Swaps chains for as long as that gets rid of more weight of moves than it brings back.
    pub(super) fn remove_moves(
        &mut self,
        board: &mut Board<'_, '_>,
        deadline: Deadline,
        arena: &mut Arena<'_>,
    ) {
        let (constraints, start) =
            (board.palette.constraints, arena.nested().set(board.matrix.bound()));
        let mut improved = true;
        while core::mem::take(&mut improved) {
            for [a, b] in constraints
                .moves_by_weight()
                .flat_map(|&Move { ends: [a, b], .. }| [[a, b], [b, a]])
            {
                if !board.budget.is_before(deadline) {
                    return;
                }
                let Some((from, to)) =
                    board.colors[a].get().zip(board.colors[b].get()).filter(|(x, y)| x != y)
                else {
                    continue;
                };
                start.insert(a);
                if self.grow(board, [from, to], start, |_, vertex| vertex == b)
                    && self.saves_moves(board)
                {
                    self.swap(board);
                    improved = true;
                }
                start.remove(a);
            }
        }
    }

    fn saves_moves(&self, board: &mut Board<'_, '_>) -> bool {
        let moves = board.palette.constraints.moves;
        board.budget.spend(2 * moves.len());
        let gain = |&Move { ends: [a, b], weight }: &Move| {
            let (inside, outside) = match (self.set.contains(a), self.set.contains(b)) {
                (true, false) => (a, b),
                (false, true) => (b, a),
                _ => return 0,
            };
            let joins = board.colors[outside].get() == Some(self.other_color(board, inside));
            let parts = board.colors[outside] == board.colors[inside];
            i64::from(weight) * (i64::from(joins) - i64::from(parts))
        };
        moves.iter().map(gain).sum::<i64>() > 0
    }
}
