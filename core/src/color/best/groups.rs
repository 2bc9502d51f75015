//! Exact search for an allocation with few registers, when it matters which registers those are.
//!
//! With overlapping classes no two registers are alike, so branching on registers would try every
//! subset of them. This branches on which vertices share one, and leaves open which it is.
//!
//! **Method.** Take the undecided vertex that fits into the fewest groups. Try each of those, then
//! a new group, then memory. A group's domain is what all its members are allowed, and the groups
//! are matched to different colours of their domains by augmenting paths.
//!
//! **Invariant.** Every group is matched. Undoing a choice only widens a domain, which keeps that.
//!
//! **Cost.** Exponential, up to a deadline; O(V²K/w) a node, and O(VK) bits of space.

use super::attempt::Colors;
use super::budget::{Budget, Deadline};
use super::exact::Verdict;
use crate::bits::{Rows, Set};
use crate::color::Problem;
use crate::color::constraints::{NEVER, Price};
use crate::color::palette::Palette;
use crate::graph::Matrix;
use crate::index::{Color, Maybe, Vertex};
use crate::scratch::{self, Arena, set_room};
use crate::table::{List, Table};

/// The number of a group.
type Group = usize;

/// What to look for.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    /// The spills must cost less than this. At 0 there may be none.
    pub(super) ceiling: Price,
    /// At most so many colours may be in use.
    pub(super) colors: usize,
}

pub(super) const fn room(vertices: usize, colors: usize) -> usize {
    let sets = (vertices + colors + 1) * set_room(colors) + (colors + 1) * set_room(vertices);
    sets + 2 * scratch::room::<Vertex>(vertices) + 4 * scratch::room::<Color>(colors)
}

/// Searches the whole graph, and writes the first colouring that meets `goal` to `colors`.
pub(super) fn search(
    problem: &Problem<'_>,
    palette: Palette<'_>,
    goal: Goal,
    colors: &mut Colors<'_>,
    (budget, deadline): (&mut Budget<'_>, Deadline),
    arena: &mut Arena<'_>,
) -> Verdict {
    let mut search = Search::new(problem, palette, goal, &mut arena.nested());
    let words = 2 + set_room(search.matrix.bound()) + set_room(palette.len());
    while budget.is_before(deadline) {
        budget
            .spend(50 + (search.matrix.bound() - search.trail.len()) * (1 + search.count) * words);
        let Some(vertex) = search.most_constrained() else {
            for &vertex in search.trail.as_slice() {
                colors[vertex] = search.groups[vertex]
                    .get()
                    .map_or(Maybe::NONE, |group| search.matching.colors[group]);
            }
            return Verdict { found: Some(search.paid), complete: true };
        };
        search.undecided.remove(vertex);
        search.trail.push(vertex);
        if !search.next_branch() {
            return Verdict { found: None, complete: true };
        }
    }
    Verdict { found: None, complete: false }
}

struct Search<'a> {
    matrix: Matrix<'a>,
    palette: Palette<'a>,
    goal: Goal,
    allowed: Rows<'a, Vertex, Color>,
    undecided: &'a mut Set<Vertex>,
    /// The decided vertices, in order.
    trail: List<'a, Vertex>,
    groups: Table<'a, Vertex, Maybe<Group>>,
    members: Rows<'a, Group, Vertex>,
    /// The number of groups.
    count: usize,
    /// The price of the vertices that are spilled.
    paid: Price,
    matching: Matching<'a>,
}

impl<'a> Search<'a> {
    fn new(problem: &Problem<'a>, palette: Palette<'a>, goal: Goal, arena: &mut Arena<'a>) -> Self {
        let (matrix, vertices, width) =
            (problem.graph.matrix(), problem.graph.vertex_bound(), palette.len());
        let (mut allowed, undecided): (Rows<'_, _, _>, _) =
            (arena.rows(vertices, width), arena.set(vertices));
        for vertex in problem.contenders() {
            undecided.insert(vertex);
            palette
                .colors()
                .filter(|&c| palette.allows(vertex, c))
                .for_each(|c| allowed[vertex].insert(c));
        }
        let (trail, groups, members) =
            (arena.list(vertices), arena.table(vertices), arena.rows(width, vertices));
        let matching = Matching::new(width, arena);
        Self {
            matrix,
            palette,
            goal,
            allowed,
            undecided,
            trail,
            groups,
            members,
            count: 0,
            paid: 0,
            matching,
        }
    }

    fn fits(&self, vertex: Vertex, group: Group) -> bool {
        self.matrix.row(vertex).is_disjoint(&self.members[group])
            && !self.allowed[vertex].is_disjoint(&self.matching.domains[group])
    }

    fn most_constrained(&self) -> Option<Vertex> {
        let homes = |vertex| (0..self.count).filter(|&group| self.fits(vertex, group)).count();
        self.undecided.iter().min_by_key(|&vertex| (homes(vertex), !self.matrix.degree(vertex)))
    }

    fn price(&self, vertex: Vertex) -> Price {
        if self.goal.ceiling == 0 { NEVER } else { self.palette.constraints.price(vertex) }
    }

    /// Makes the first choice for the last vertex of the trail, backing up while there is none.
    fn next_branch(&mut self) -> bool {
        let mut first = Some(0);
        while let Some(&vertex) = self.trail.as_slice().last() {
            if let Some(first) = first {
                if (first..self.goal.colors.min(self.count + 1))
                    .any(|group| self.join(vertex, group))
                {
                    return true;
                } else if self.paid + self.price(vertex) < self.goal.ceiling {
                    self.paid += self.price(vertex);
                    return true;
                }
            }
            self.trail.pop();
            self.undecided.insert(vertex);
            first = self.trail.as_slice().last().copied().and_then(|previous| self.undo(previous));
        }
        false
    }

    fn join(&mut self, vertex: Vertex, group: Group) -> bool {
        if group == self.count {
            self.matching.domains[group].copy_from(&self.allowed[vertex]);
            self.count += 1;
        } else if self.fits(vertex, group) {
            self.matching.domains[group].intersect(&self.allowed[vertex]);
        } else {
            return false;
        }
        self.members[group].insert(vertex);
        self.groups[vertex] = Maybe::some(group);
        let is_matched = self.matching.mend(group);
        if !is_matched {
            self.undo(vertex);
        }
        is_matched
    }

    /// Takes back the choice for `vertex`, and returns the next group to try, unless it was spilled.
    fn undo(&mut self, vertex: Vertex) -> Option<Group> {
        let Some(group) = core::mem::replace(&mut self.groups[vertex], Maybe::NONE).get() else {
            self.paid -= self.price(vertex);
            return None;
        };
        self.members[group].remove(vertex);
        let (mut members, domain) = (self.members[group].iter(), &mut self.matching.domains[group]);
        if let Some(first) = members.next() {
            domain.copy_from(&self.allowed[first]);
            members.for_each(|member| domain.intersect(&self.allowed[member]));
        } else {
            self.matching.assign(group, Maybe::NONE);
            self.count -= 1;
        }
        Some(group + 1)
    }
}

/// A different colour for each group, from its domain.
struct Matching<'a> {
    domains: Rows<'a, Group, Color>,
    colors: Table<'a, Group, Maybe<Color>>,
    owners: Table<'a, Color, Maybe<Group>>,
    /// The colours that a search has reached, in order, and the group that wants each.
    queue: List<'a, Color>,
    reached: &'a mut Set<Color>,
    suitors: Table<'a, Color, Maybe<Group>>,
}

impl<'a> Matching<'a> {
    fn new(width: usize, arena: &mut Arena<'a>) -> Self {
        Self {
            domains: arena.rows(width, width),
            colors: arena.table(width),
            owners: arena.table(width),
            queue: arena.list(width),
            reached: arena.set(width),
            suitors: arena.table(width),
        }
    }

    /// Gives `group` that `color`, and returns the one that it had.
    fn assign(&mut self, group: Group, color: Maybe<Color>) -> Option<Color> {
        let old = core::mem::replace(&mut self.colors[group], color).get();
        old.into_iter().for_each(|old| self.owners[old] = Maybe::NONE);
        color.get().into_iter().for_each(|new| self.owners[new] = Maybe::some(group));
        old
    }

    /// Finds `group` a colour in its domain, moving others if need be. Failure changes nothing.
    fn mend(&mut self, group: Group) -> bool {
        if self.colors[group].get().is_some_and(|color| self.domains[group].contains(color)) {
            return true;
        }
        let old = self.assign(group, Maybe::NONE);
        let mut wanted = self.nearest_free(group);
        if wanted.is_none() {
            self.assign(group, old.into());
            return false;
        }
        while let Some((color, suitor)) =
            wanted.and_then(|color| Some((color, self.suitors[color].get()?)))
        {
            wanted = self.assign(suitor, Maybe::some(color));
        }
        true
    }

    /// The end of a shortest augmenting path from `group`.
    fn nearest_free(&mut self, mut group: Group) -> Option<Color> {
        self.queue.clear();
        self.reached.clear();
        for next in 0..usize::from(u16::MAX) {
            for color in self.domains[group].iter() {
                if !self.reached.contains(color) {
                    self.reached.insert(color);
                    self.queue.push(color);
                    self.suitors[color] = Maybe::some(group);
                }
            }
            let color = *self.queue.as_slice().get(next)?;
            match self.owners[color].get() {
                Some(owner) => group = owner,
                None => return Some(color),
            }
        }
        None
    }
}
