//! Conservative coalescing: merges the ends of moves where that keeps the graph colourable.
//!
//! **Method.** Copy the part of the graph that has registers. Take the moves heaviest first, and
//! merge two ends if the result has fewer than K neighbours of degree K or more (Briggs), or if
//! each such neighbour of one end is a neighbour of the other already (George and Appel). K is the
//! number of registers in use. Colour the merged graph, and give each vertex its leader's register.
//!
//! Both tests only promise that simplification still succeeds, which says nothing once colouring
//! was optimistic or restricted. So the result is kept only if it is better in fact.
//!
//! **Invariant.** A leader is at least as restricted as every vertex merged into it.
//!
//! **Cost.** O(V²/w + E) and O(degree) per move for words of w bits, and a second matrix of space.

use super::SIMPLIFY_SELECT;
use crate::bits::{self, Word};
use crate::color::palette::Reach;
use crate::color::{Allocation, Constraints, Error, Problem};
use crate::graph::{Graph, GraphIn, storage_len, storage_room};
use crate::index::{Idx, Vertex};
use crate::scratch::{self, Arena};
use crate::table::{Table, broken};

pub(super) const fn room(vertices: usize) -> usize {
    storage_room(vertices) + scratch::room::<Vertex>(vertices)
}

/// Gets rid of moves in `allocation`, which was made in a buffer of `scratch_len` words.
pub(in crate::color) fn coalesce(
    problem: &Problem<'_>,
    allocation: &mut Allocation<'_>,
    scratch_len: usize,
) -> Result<(), Error> {
    if allocation.remaining_moves().next().is_none() {
        return Ok(());
    }
    let vertices = problem.graph.vertex_bound();
    let one_pass = super::room_for_one_pass(vertices, Reach::of(problem).bound);
    Error::unless_room(scratch_len, 2 * one_pass + room(vertices))?;

    let mut spare = core::mem::take(&mut allocation.spare);
    let mut arena = spare.nested();
    let mut graph = GraphIn::with_storage(arena.dirty::<Word>(storage_len(vertices)));
    let mut merger = Merger::new(problem, allocation, &mut graph, &mut arena);
    for copy in problem.constraints().moves_by_weight() {
        merger.try_merge(copy.ends);
    }
    merger.recolor(problem, allocation, &mut arena);
    allocation.spare = spare;
    Ok(())
}

struct Merger<'a> {
    graph: &'a mut Graph,
    constraints: &'a Constraints<'a>,
    /// For each vertex, one that it was merged into, or itself.
    leaders: Table<'a, Vertex, Vertex>,
    registers: usize,
}

impl<'a> Merger<'a> {
    fn new(
        problem: &Problem<'a>,
        allocation: &Allocation<'_>,
        graph: &'a mut Graph,
        arena: &mut Arena<'a>,
    ) -> Self {
        let mut leaders = Table::new(arena.dirty(problem.graph.vertex_bound()));
        for vertex in problem.graph.vertices() {
            leaders[vertex] = vertex;
        }
        for a in problem.contenders().filter(|&vertex| allocation.register(vertex).is_some()) {
            graph.add_vertex(a).unwrap_or_else(|_| broken(false));
            // An edge to a vertex that is not in the copy, or not yet, is refused.
            allocation.matrix.row(a).iter().for_each(|b| _ = graph.add_edge(a, b));
        }
        Self {
            graph,
            constraints: problem.constraints(),
            leaders,
            registers: allocation.registers_used.into(),
        }
    }

    fn leader(&mut self, mut vertex: Vertex) -> Vertex {
        while self.leaders[vertex] != vertex {
            self.leaders[vertex] = self.leaders[self.leaders[vertex]];
            vertex = self.leaders[vertex];
        }
        vertex
    }

    fn try_merge(&mut self, [a, b]: [Vertex; 2]) {
        let (a, b) = (self.leader(a), self.leader(b));
        // The edges of the one that goes are copied, so it had better be the one with fewer.
        let (a, b) = if self.graph.matrix().degree(a) < self.graph.matrix().degree(b) {
            (b, a)
        } else {
            (a, b)
        };
        let (kept, gone) = if self.may_lead(a, b) { (a, b) } else { (b, a) };
        let are_apart = a != b
            && self.graph.contains(a)
            && self.graph.contains(b)
            && !self.graph.interferes(a, b);
        if are_apart && self.may_lead(kept, gone) && self.is_conservative(kept, gone) {
            for word in 0..self.graph.matrix().row(gone).words().len() {
                for neighbor in bits::members(word, self.graph.matrix().row(gone).word(word)) {
                    self.graph.add_edge(kept, neighbor).unwrap_or_else(|_| broken(false));
                }
            }
            self.graph.remove_vertex(gone).unwrap_or_else(|_| broken(()));
            self.leaders[gone] = kept;
        }
    }

    /// Whether every register that `kept` can get suits `gone` too.
    fn may_lead(&self, kept: Vertex, gone: Vertex) -> bool {
        let constraints = self.constraints;
        match (constraints.pin(kept), constraints.class(kept)) {
            (Some(pin), _) => constraints.allows(gone, pin),
            (None, _) if constraints.pin(gone).is_some() => false,
            (None, Some(class)) => class
                .iter_ones()
                .all(|r| r > u16::MAX.into() || constraints.allows(gone, Idx::from_index(r))),
            (None, None) => constraints.class(gone).is_none(),
        }
    }

    fn is_conservative(&self, kept: Vertex, gone: Vertex) -> bool {
        let (matrix, constraints) = (self.graph.matrix(), self.constraints);
        let (ours, theirs) = (matrix.row(kept), matrix.row(gone));
        let gained = || theirs.iter().filter(|&neighbor| !ours.contains(neighbor));
        if let Some(pin) = constraints.pin(kept) {
            // A neighbour with another pin was never going to take this register.
            let is_harmless = |n| {
                constraints.pin(n).map_or(matrix.degree(n) < self.registers, |other| other != pin)
            };
            return gained().all(is_harmless);
        }
        let degree_after =
            |n| matrix.degree(n) - usize::from(ours.contains(n) && theirs.contains(n));
        let is_significant =
            |&n: &Vertex| degree_after(n) >= self.registers || constraints.pin(n).is_some();
        let significant_gains = gained().filter(is_significant).count();
        significant_gains == 0
            || significant_gains + ours.iter().filter(is_significant).count() < self.registers
    }

    /// Colours the merged graph, and makes that the `allocation` if it loses nothing.
    fn recolor(
        &mut self,
        problem: &Problem<'_>,
        allocation: &mut Allocation<'_>,
        arena: &mut Arena<'_>,
    ) {
        for vertex in problem.graph.vertices() {
            self.leaders[vertex] = self.leader(vertex);
        }
        let constraints = Constraints { spill: false, moves: &[], ..*self.constraints };
        let merged = Problem::new(self.graph, problem.registers).with_constraints(&constraints);
        let Ok(other) = SIMPLIFY_SELECT.color(&merged, arena.lend()) else { return };
        let location =
            |vertex| other.location(self.leaders[vertex]).or(allocation.location(vertex));
        let remaining = self.constraints.moves.iter().filter(|copy| copy.remains(location));
        let move_cost: u64 = remaining.map(|copy| u64::from(copy.weight)).sum();
        if (other.registers_used, move_cost) >= (allocation.registers_used, allocation.move_cost())
        {
            return;
        }
        let mut registers = Table::new(allocation.registers);
        for vertex in problem.graph.vertices() {
            if let Some(register) = other.register(self.leaders[vertex]) {
                registers[vertex] = Some(register).into();
            }
        }
        allocation.registers_used = other.registers_used;
    }
}
