//! The result of colouring.

use super::constraints::{NEVER, Price};
use super::{Constraints, Move, Problem, clique};
use crate::bits::Set;
use crate::graph::Matrix;
use crate::index::{Location, Maybe, Register, Vertex};
use crate::scratch::Arena;
use crate::table::copy;

/// A location for every vertex of a graph. It borrows the problem and the scratch buffer.
#[derive(Debug)]
pub struct Allocation<'a> {
    pub(super) matrix: Matrix<'a>,
    pub(super) constraints: Option<&'a Constraints<'a>>,
    pub(super) registers: &'a mut [Maybe<Register>],
    pub(super) order: &'a mut [Vertex],
    pub(super) clique: &'a [Vertex],
    /// The rest of the scratch buffer.
    pub(super) spare: Arena<'a>,
    pub(super) offered: u16,
    pub(super) registers_used: u16,
    pub(super) lower_bound: u16,
    /// Whether some vertex has no register.
    pub(super) spills: bool,
    /// Whether one of those must have a register. Such an allocation is never handed out.
    pub(super) stranded: bool,
    /// Whether a finished search has shown that no spills cost less.
    pub(super) spills_proven: bool,
}

/// How good an allocation is. Less is better, and earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    price: Price,
    spills: bool,
    registers: u16,
    move_cost: u64,
}

impl Allocation<'_> {
    /// Where `vertex` lives, or `None` if it is not in the graph.
    #[inline]
    pub fn location(&self, vertex: Vertex) -> Option<Location> {
        let register =
            self.registers.get(vertex.index()).filter(|_| self.matrix.contains(vertex))?;
        Some(register.get().map_or(Location::Memory, Location::Register))
    }

    /// The register of `vertex`, or `None` if it is in memory or not in the graph.
    #[inline]
    pub fn register(&self, vertex: Vertex) -> Option<Register> {
        self.location(vertex)?.register()
    }

    /// Every vertex with its location, ascending.
    pub fn iter(&self) -> impl Iterator<Item = (Vertex, Location)> {
        self.matrix.vertices().filter_map(|vertex| Some((vertex, self.location(vertex)?)))
    }

    /// The vertices that are in memory, ascending.
    pub fn spilled(&self) -> impl Iterator<Item = Vertex> {
        self.matrix.vertices().filter(|&vertex| self.register(vertex).is_none())
    }

    /// The sum of the costs of the vertices that are in memory.
    pub fn spill_cost(&self) -> u64 {
        let price =
            |vertex| self.constraints.map_or(NEVER, |constraints| constraints.price(vertex));
        if self.spills { self.spilled().map(price).sum() } else { 0 }
    }

    /// The moves whose ends do not share a register.
    pub fn remaining_moves(&self) -> impl Iterator<Item = Move> {
        let moves = self.constraints.map_or(&[][..], |constraints| constraints.moves);
        moves.iter().copied().filter(|copy| copy.remains(|vertex| self.location(vertex)))
    }

    /// The sum of the weights of the [remaining moves](Self::remaining_moves).
    pub fn move_cost(&self) -> u64 {
        self.remaining_moves().map(|copy| u64::from(copy.weight)).sum()
    }

    /// Every vertex, in the order in which the strategy settled them.
    ///
    /// Where [`best`](super::best()) has improved an allocation by searching, there is no such
    /// order, and the vertices come register by register.
    pub fn order(&self) -> &[Vertex] {
        self.order
    }

    /// The number of different registers in use, among those on offer.
    pub fn registers_used(&self) -> u16 {
        self.registers_used
    }

    /// Adds a [lower bound](Self::lower_bound) and the [clique](Self::clique) that shows it.
    #[must_use]
    pub fn with_lower_bound(mut self) -> Self {
        self.find_lower_bound();
        self
    }

    /// A number of registers that every allocation without spills needs. Only
    /// [`best`](super::best()) and [`with_lower_bound`](Self::with_lower_bound) look for a good one.
    pub fn lower_bound(&self) -> u16 {
        self.lower_bound
    }

    /// Vertices that all interfere with each other, and so need a register each.
    pub fn clique(&self) -> &[Vertex] {
        self.clique
    }

    /// Whether it is proven that no allocation has cheaper spills, nor the same with fewer
    /// registers. An allocation without spills counts as better than any with. Moves do not count.
    pub fn is_optimal(&self) -> bool {
        if self.spills { self.spills_proven } else { self.registers_used == self.lower_bound }
    }

    #[inline]
    pub(super) fn find_lower_bound(&mut self) {
        // The first holder of the highest register, if registers are numbered without gaps.
        let highest = Maybe::from(self.registers_used.checked_sub(1).map(Register::new));
        let seed = self.order.iter().position(|v| self.registers.get(v.index()) == Some(&highest));
        if self.clique.is_empty() && self.registers_used > 0 {
            let search =
                clique::Search::new(self.matrix, self.order, self.constraints, self.offered);
            let clique =
                search.around(seed.unwrap_or(0), self.registers_used.into(), &mut self.spare);
            self.offer_clique(clique);
        }
    }

    pub(super) fn score(&self) -> Score {
        let (price, move_cost) = (self.spill_cost(), self.move_cost());
        Score { price, spills: self.spills, registers: self.registers_used, move_cost }
    }

    /// Works out anew what follows from the registers. `in_use` is an empty set with room for them.
    pub(super) fn take_stock(&mut self, in_use: &mut Set<Register>) {
        let registers =
            self.matrix.vertices().map(|v| self.registers.get(v.index()).and_then(|r| r.get()));
        self.spills = false;
        for register in registers {
            match register {
                Some(register) if register.number() < self.offered => in_use.insert(register),
                Some(_) => {}
                None => self.spills = true,
            }
        }
        self.registers_used = in_use.iter().count() as u16;
        self.stranded = self.spill_cost() >= NEVER;
    }
}

impl<'a> Allocation<'a> {
    /// Keeps `clique` if it is the largest so far.
    pub(super) fn offer_clique(&mut self, clique: &'a [Vertex]) {
        if clique.len() > self.clique.len() {
            self.clique = clique;
            self.lower_bound = self.lower_bound.max(clique.len() as u16);
        }
    }

    /// Lets `rival` colour in the spare room, and takes over its result if that is better.
    pub(super) fn compete_with(
        &mut self,
        problem: &Problem<'_>,
        rival: impl for<'b> FnOnce(&Problem<'b>, &'b mut [u64]) -> Option<Allocation<'b>>,
    ) {
        let (own_score, mut spare) = (self.score(), core::mem::take(&mut self.spare));
        if let Some(other) = rival(problem, spare.lend()).filter(|other| other.score() < own_score)
        {
            copy(self.registers, other.registers);
            copy(self.order, other.order);
            self.registers_used = other.registers_used;
            (self.spills, self.stranded) = (other.spills, other.stranded);
        }
        self.spare = spare;
    }
}
