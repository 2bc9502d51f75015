//! The state that every search of one piece of the graph works on: a partial colouring, and what
//! each colour would cost each vertex.
//!
//! **Invariant.** The load of a vertex and a colour is the summed weight of its neighbours that
//! hold the colour, plus [`DENIED`] if it may not have it. Weights are at least 1 and sum to less
//! than that, so a colour is free exactly when its load is 0.
//!
//! **Cost.** O(V/w + degree) to place or lift a vertex, for words of w bits; 8VK bytes.

use super::budget::{Budget, Chance};
use crate::bits::{self, Rows, Set, Word};
use crate::color::palette::Palette;
use crate::graph::Matrix;
use crate::index::{Color, Idx, Maybe, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::{List, Table, span, span_mut, zero};

pub(super) const DENIED: u32 = 1 << 30;

pub(super) struct Board<'a, 'b> {
    pub(super) matrix: Matrix<'a>,
    pub(super) palette: Palette<'a>,
    pub(super) budget: &'a mut Budget<'b>,
    pub(super) chance: Chance,
    /// The vertices of the piece.
    pub(super) members: &'a [Vertex],
    member_set: &'a mut Set<Vertex>,
    /// The one member that may have any colour, because colours are swapped afterwards to suit it.
    pub(super) joint: Option<Vertex>,
    pub(super) colors: Table<'a, Vertex, Maybe<Color>>,
    pub(super) holders: Rows<'a, Color, Vertex>,
    /// Only that of an uncoloured vertex may change.
    pub(super) weights: Table<'a, Vertex, u32>,
    /// The lowest and the highest neighbour in the piece. Rows are only read between them.
    bands: Table<'a, Vertex, [Vertex; 2]>,
    loads: Table<'a, usize, u32>,
    /// For a vertex and a colour, the turn until which a local search keeps them apart.
    bans: Table<'a, usize, u32>,
    /// The members without a colour, for the searches that keep it up.
    pub(super) pool: List<'a, Vertex>,
}

impl<'a, 'b> Board<'a, 'b> {
    pub(super) const fn room(vertices: usize, colors: usize) -> usize {
        let sets = (1 + colors) * set_room(vertices);
        let tables = 2 * scratch::room::<Vertex>(vertices) + 2 * scratch::room::<u32>(vertices);
        sets + tables + 2 * scratch::room::<u32>(vertices.saturating_mul(colors))
    }

    /// A board without members.
    pub(super) fn new(
        matrix: Matrix<'a>,
        palette: Palette<'a>,
        budget: &'a mut Budget<'b>,
        arena: &mut Arena<'a>,
    ) -> Self {
        let (vertices, colors) = (matrix.bound(), palette.len());
        Self {
            matrix,
            palette,
            budget,
            chance: Chance::new(),
            members: &[],
            member_set: arena.set(vertices),
            joint: None,
            colors: arena.table(vertices),
            holders: arena.rows(colors, vertices),
            weights: arena.table(vertices),
            bands: Table::new(arena.dirty(vertices)),
            loads: Table::new(arena.dirty(vertices * colors)),
            bans: Table::new(arena.dirty(vertices * colors)),
            pool: arena.list(vertices),
        }
    }

    /// Turns to another piece.
    pub(super) fn seat(&mut self, members: &'a [Vertex], joint: Option<Vertex>) {
        self.clear();
        self.members.iter().for_each(|&vertex| self.member_set.remove(vertex));
        members.iter().for_each(|&vertex| self.member_set.insert(vertex));
        for &vertex in members {
            let mut neighbors = self.matrix.row(vertex).common(self.member_set);
            let lowest = neighbors.next().unwrap_or(vertex);
            self.bands[vertex] = [lowest, neighbors.last().unwrap_or(lowest)];
        }
        (self.members, self.joint) = (members, joint);
        self.clear();
    }

    /// Takes every colour away, and sets every weight to 1.
    pub(super) fn clear(&mut self) {
        let width = self.width();
        for &vertex in self.members {
            if let Some(color) = core::mem::replace(&mut self.colors[vertex], Maybe::NONE).get() {
                self.holders[color].remove(vertex);
            }
            self.weights[vertex] = 1;
            zero(span_mut(self.bans.as_mut_slice(), vertex.index() * width, width));
            zero(span_mut(self.loads.as_mut_slice(), vertex.index() * width, width));
            if self.is_restricted(vertex) {
                for color in
                    self.palette.colors().filter(|&color| !self.palette.allows(vertex, color))
                {
                    self.loads[vertex.index() * width + color.index()] = DENIED;
                }
            }
        }
        self.budget.spend(self.members.len() * (8 + width / 2));
    }

    /// Colours a cleared board as in `colors` where that makes no conflict, then each other member
    /// with a free colour if it has one. The rest go to the pool.
    pub(super) fn fill(&mut self, colors: &Table<'_, Vertex, Maybe<Color>>) {
        self.pool.clear();
        for &vertex in self.members {
            if let Some(color) = colors[vertex].get().filter(|&color| self.load(vertex, color) == 0)
            {
                self.place(vertex, color);
            }
        }
        for &vertex in self.members {
            let free = self.free_colors(vertex).next();
            match (self.colors[vertex].get(), free) {
                (Some(_), _) => {}
                (None, Some(color)) => self.place(vertex, color),
                (None, None) => self.pool.push(vertex),
            }
        }
    }

    /// Copies the members' colours to `colors`.
    pub(super) fn save(&mut self, colors: &mut Table<'_, Vertex, Maybe<Color>>) {
        self.members.iter().for_each(|&vertex| colors[vertex] = self.colors[vertex]);
        self.budget.spend(self.members.len());
    }

    /// The number of colours.
    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.palette.len()
    }

    pub(super) fn is_restricted(&self, vertex: Vertex) -> bool {
        self.palette.constraints.restricts(vertex) && self.joint != Some(vertex)
    }

    #[inline(always)]
    pub(super) fn load(&self, vertex: Vertex, color: Color) -> u32 {
        self.loads[vertex.index() * self.width() + color.index()]
    }

    /// The loads of `vertex`, by colour.
    #[inline(always)]
    pub(super) fn loads(&self, vertex: Vertex) -> &[u32] {
        span(self.loads.as_slice(), vertex.index() * self.width(), self.width())
    }

    #[inline(always)]
    pub(super) fn is_banned(&self, vertex: Vertex, color: Color, turn: u32) -> bool {
        self.bans[vertex.index() * self.width() + color.index()] > turn
    }

    #[inline(always)]
    pub(super) fn ban(&mut self, vertex: Vertex, color: Color, until: u32) {
        let cell = vertex.index() * self.width() + color.index();
        self.bans[cell] = until;
    }

    pub(super) fn free_colors(&self, vertex: Vertex) -> impl Iterator<Item = Color> {
        self.loads(vertex)
            .iter()
            .enumerate()
            .filter(|(_, load)| **load == 0)
            .map(|(c, _)| Color::from_index(c))
    }

    /// The words of the row of `vertex` that can hold a neighbour in the piece, with their numbers.
    #[inline(always)]
    fn band(&self, vertex: Vertex) -> impl Iterator<Item = (usize, Word)> + use<'a> {
        let [(first, _), (last, _)] = self.bands[vertex].map(bits::locate);
        (first..)
            .zip(span(self.matrix.row(vertex).words(), first, last + 1 - first).iter().copied())
    }

    /// The neighbours of `vertex` in the piece.
    pub(super) fn neighbors(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.band(vertex)
            .flat_map(|(word, row)| bits::members(word, row & self.member_set.word(word)))
    }

    /// The neighbours of `vertex` that hold `color`.
    #[inline(always)]
    pub(super) fn rivals(&self, vertex: Vertex, color: Color) -> impl Iterator<Item = Vertex> {
        let holders = &self.holders[color];
        self.band(vertex).flat_map(|(word, row)| bits::members(word, row & holders.word(word)))
    }

    #[inline(always)]
    pub(super) fn place(&mut self, vertex: Vertex, color: Color) {
        self.place_and_tell(vertex, color, |_, _| {});
    }

    /// Also tells each neighbour whether it has lost a free colour.
    #[inline(always)]
    pub(super) fn place_and_tell(
        &mut self,
        vertex: Vertex,
        color: Color,
        mut tell: impl FnMut(Vertex, bool),
    ) {
        let weight = self.weights[vertex];
        self.colors[vertex] = Maybe::some(color);
        self.holders[color].insert(vertex);
        self.update(vertex, color, |neighbor, load| {
            tell(neighbor, *load == 0);
            *load += weight;
        });
    }

    #[inline(always)]
    pub(super) fn lift(&mut self, vertex: Vertex) {
        self.lift_and_tell(vertex, |_, _| {});
    }

    /// Also tells each neighbour whether it has gained a free colour.
    #[inline(always)]
    pub(super) fn lift_and_tell(&mut self, vertex: Vertex, mut tell: impl FnMut(Vertex, bool)) {
        let Some(color) = core::mem::replace(&mut self.colors[vertex], Maybe::NONE).get() else {
            return;
        };
        let weight = self.weights[vertex];
        self.holders[color].remove(vertex);
        self.update(vertex, color, |neighbor, load| {
            *load -= weight;
            tell(neighbor, *load == 0);
        });
    }

    /// Gives `color` to `vertex`. The neighbours that hold it go to the pool, and may not take it
    /// back before turn `until`.
    #[inline]
    pub(super) fn evict_for(&mut self, vertex: Vertex, color: Color, until: u32) {
        for (word, row) in self.band(vertex) {
            for evicted in bits::members(word, row & self.holders[color].word(word)) {
                self.lift(evicted);
                self.ban(evicted, color, until);
                self.pool.push(evicted);
            }
        }
        self.place(vertex, color);
    }

    #[inline(always)]
    fn update(&mut self, vertex: Vertex, color: Color, mut change: impl FnMut(Vertex, &mut u32)) {
        let (width, band) = (self.width(), self.band(vertex));
        let loads = self.loads.as_mut_slice().get_mut(color.index()..).unwrap_or_default();
        for (word, row) in band {
            for neighbor in bits::members::<Vertex>(word, row & self.member_set.word(word)) {
                if let Some(load) = loads.get_mut(neighbor.index() * width) {
                    change(neighbor, load);
                }
            }
        }
        // Each 64 bits of the band are a step, and several if they hold a neighbour.
        let [lowest, highest] = self.bands[vertex].map(Vertex::index);
        let (degree, words) =
            (self.matrix.degree(vertex).min(self.members.len()), set_room(highest + 1 - lowest));
        self.budget.spend(10 + degree + words + 3 * words.min(degree));
    }
}
