//! Exact search of one piece: branch and bound in DSATUR order (Brélaz, 1979), with spills.
//!
//! **Method.** Take the undecided vertex with the fewest free colours, and try each of them, then
//! memory. Of colours that nothing holds yet and no restriction tells apart, try only the first.
//! Give up a branch when its spills, with those that it cannot avoid, reach the best price so far.
//! The members are split into cliques for that: what a clique has no colours left for must spill.
//!
//! **Invariant.** `trail` lists the decided vertices in order. Each stands for all the choices
//! before its current one having been searched.
//!
//! **Cost.** Exponential, up to a deadline; O(V + degree) a node. O(V + K) space.

use bytemuck::{Pod, Zeroable};

use super::board::Board;
use super::budget::Deadline;
use crate::color::constraints::{NEVER, Price};
use crate::index::{Color, Idx, Maybe, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::{List, Table};

pub(super) struct Verdict {
    /// The price of the best colouring found, if one met the goal.
    pub(super) found: Option<Price>,
    /// Whether it is certain that there is none better.
    pub(super) complete: bool,
}

pub(super) const fn room(vertices: usize, colors: usize) -> usize {
    let by_vertex = scratch::room::<Standing>(vertices) + 3 * scratch::room::<Vertex>(vertices);
    by_vertex + 2 * set_room(vertices) + 2 * scratch::room::<u16>(colors)
}

/// Searches the piece on `board` for spills below `ceiling`, or for none if that is 0. It writes
/// each better colouring to `best`.
pub(super) fn search(
    board: &mut Board<'_, '_>,
    ceiling: Price,
    deadline: Deadline,
    best: &mut Table<'_, Vertex, Maybe<Color>>,
    arena: &mut Arena<'_>,
) -> Verdict {
    board.clear();
    let mut search = Search::new(board, ceiling, &mut arena.nested());
    let mut found = None;
    while search.board.budget.is_before(deadline) {
        if search.is_promising() {
            if let Some(vertex) = search.most_constrained() {
                search.trail.push(vertex);
            } else {
                search.board.save(best);
                (found, search.ceiling) = (Some(search.paid), search.paid);
                if search.paid == 0 {
                    return Verdict { found, complete: true };
                }
            }
        }
        if !search.next_branch() {
            return Verdict { found, complete: true };
        }
    }
    Verdict { found, complete: false }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Standing {
    free_colors: u16,
    uncolored_neighbors: u16,
    /// 1 once it has a colour or is spilled.
    decided: u32,
}

struct Search<'s, 'a, 'b> {
    board: &'s mut Board<'a, 'b>,
    /// Only a price below this will do. At 0 no spill will.
    ceiling: Price,
    standings: Table<'s, Vertex, Standing>,
    trail: List<'s, Vertex>,
    /// The price of the vertices that are spilled.
    paid: Price,
    /// The number of holders of each colour.
    population: Table<'s, Color, u16>,
    /// For each colour, the nearest lower one that is just as good for every member.
    twins: Table<'s, Color, Maybe<Color>>,
    /// The members, clique after clique, and in each from the highest price down.
    by_clique: List<'s, Vertex>,
    clique_lens: List<'s, u16>,
}

impl<'s, 'a, 'b> Search<'s, 'a, 'b> {
    fn new(board: &'s mut Board<'a, 'b>, ceiling: Price, arena: &mut Arena<'s>) -> Self {
        let (vertices, members, width) = (board.matrix.bound(), board.members.len(), board.width());
        let mut this = Self {
            ceiling,
            standings: Table::new(arena.dirty(vertices)),
            trail: arena.list(members),
            paid: 0,
            population: arena.table(width),
            twins: arena.table(width),
            by_clique: arena.list(members),
            clique_lens: arena.list(members),
            board,
        };
        for &vertex in this.board.members {
            let (free, neighbors) =
                (this.board.free_colors(vertex).count(), this.board.neighbors(vertex).count());
            this.standings[vertex] = Standing {
                free_colors: free as u16,
                uncolored_neighbors: neighbors as u16,
                decided: 0,
            };
            this.board.budget.spend(width + neighbors);
        }
        this.find_twins(arena);
        if ceiling > 0 {
            this.split_into_cliques(arena);
        }
        this
    }

    fn find_twins(&mut self, arena: &mut Arena<'_>) {
        let (palette, board) = (self.board.palette, &mut *self.board);
        let restricted = arena.nested().set(board.matrix.bound());
        board
            .members
            .iter()
            .filter(|&&v| board.is_restricted(v))
            .for_each(|&v| restricted.insert(v));
        for color in palette.colors() {
            let is_alike = |&other: &Color| {
                board.budget.spend(1 + board.members.len() / 16);
                restricted.iter().all(|v| palette.allows(v, other) == palette.allows(v, color))
            };
            self.twins[color] =
                (0..color.index()).rev().map(Color::from_index).find(is_alike).into();
        }
    }

    fn split_into_cliques(&mut self, arena: &mut Arena<'_>) {
        let (matrix, mut arena) = (self.board.matrix, arena.nested());
        let (left, common) = (arena.set(matrix.bound()), arena.set(matrix.bound()));
        self.board.members.iter().for_each(|&vertex| left.insert(vertex));
        while self.by_clique.len() < self.board.members.len() {
            let start = self.by_clique.len();
            common.copy_from(left);
            let key = |&vertex: &Vertex| {
                (
                    self.board.palette.constraints.price(vertex),
                    self.standings[vertex].uncolored_neighbors,
                )
            };
            while let Some(member) = common.iter().max_by_key(key) {
                self.by_clique.push(member);
                left.remove(member);
                common.intersect(matrix.row(member));
            }
            self.clique_lens.push((self.by_clique.len() - start) as u16);
            self.board.budget.spend(4 * self.board.members.len());
        }
    }

    fn price(&self, vertex: Vertex) -> Price {
        if self.ceiling == 0 { NEVER } else { self.board.palette.constraints.price(vertex) }
    }

    /// Whether the branch may still hold a colouring below the ceiling.
    fn is_promising(&mut self) -> bool {
        if self.ceiling == 0 {
            return true;
        }
        let (mut rest, mut least) = (self.by_clique.as_slice(), self.paid);
        for &len in self.clique_lens.as_slice() {
            let clique;
            (clique, rest) = rest.split_at_checked(len.into()).unwrap_or_default();
            let undecided = || clique.iter().copied().filter(|&v| self.standings[v].decided == 0);
            let is_open =
                |&color: &Color| undecided().any(|vertex| self.board.load(vertex, color) == 0);
            let mut places = self.board.palette.colors().filter(is_open).count();
            for vertex in undecided() {
                match places.checked_sub(1).filter(|_| self.standings[vertex].free_colors > 0) {
                    Some(fewer) => places = fewer,
                    None => least += self.price(vertex),
                }
            }
        }
        self.board.budget.spend(self.by_clique.len() * (4 + self.board.width()));
        least < self.ceiling
    }

    fn most_constrained(&mut self) -> Option<Vertex> {
        self.board.budget.spend(20 + 2 * self.board.members.len());
        let key = |&vertex: &Vertex| {
            let Standing { free_colors, uncolored_neighbors, decided } = self.standings[vertex];
            u64::from(decided) << 48
                | u64::from(free_colors) << 32
                | u64::from(!uncolored_neighbors) << 16
                | u64::from(vertex.number())
        };
        let least = self.board.members.iter().map(key).min().filter(|key| key >> 48 == 0)?;
        Some(Vertex::new(least as u16))
    }

    /// Moves the last vertex of the trail on to its next choice, backing up while it has none.
    fn next_branch(&mut self) -> bool {
        while let Some(&vertex) = self.trail.as_slice().last() {
            let was_decided = core::mem::replace(&mut self.standings[vertex].decided, 1) == 1;
            let first = match self.board.colors[vertex].get() {
                Some(color) => Some(self.uncolor(vertex, color) + 1),
                None => (!was_decided).then_some(0),
            };
            let Some(first) = first else {
                self.paid -= self.price(vertex);
                self.retreat(vertex);
                continue;
            };
            self.board.budget.spend(self.board.width() - first);
            if let Some(color) = (first..self.board.width())
                .map(Color::from_index)
                .find(|&c| self.is_worth_trying(vertex, c))
            {
                self.color(vertex, color);
                return true;
            }
            if self.paid + self.price(vertex) < self.ceiling {
                self.paid += self.price(vertex);
                return true;
            }
            self.retreat(vertex);
        }
        false
    }

    fn retreat(&mut self, vertex: Vertex) {
        self.standings[vertex].decided = 0;
        self.trail.pop();
    }

    fn is_worth_trying(&self, vertex: Vertex, color: Color) -> bool {
        let is_held = |color| self.population[color] > 0;
        let may_open = || self.twins[color].get().is_none_or(is_held);
        self.board.load(vertex, color) == 0 && (is_held(color) || may_open())
    }

    fn color(&mut self, vertex: Vertex, color: Color) {
        self.population[color] += 1;
        self.board.place_and_tell(vertex, color, |neighbor, lost| {
            let standing = &mut self.standings[neighbor];
            standing.free_colors -= u16::from(lost);
            standing.uncolored_neighbors -= 1;
        });
    }

    /// Takes `color` from `vertex`, and returns its index.
    fn uncolor(&mut self, vertex: Vertex, color: Color) -> usize {
        self.population[color] -= 1;
        self.board.lift_and_tell(vertex, |neighbor, gained| {
            let standing = &mut self.standings[neighbor];
            standing.free_colors += u16::from(gained);
            standing.uncolored_neighbors += 1;
        });
        color.index()
    }
}
