//! Improves an incumbent allocation, one aim after another, and records what gets proven.

use super::attempt::{self, Aim, Colors};
use super::board::Board;
use super::budget::{Budget, Deadline};
use super::groups::{self, Goal};
use super::kempe::Chain;
use super::piece::Outcome;
use crate::color::palette::{Palette, Reach};
use crate::color::{Allocation, Error, Problem};
use crate::index::{Color, Idx, Maybe, Vertex};
use crate::scratch::{self, Arena, larger, set_room};
use crate::table::{Table, zero};

/// The most colours that a board will have.
pub(super) fn width(problem: &Problem<'_>, incumbent: &Allocation<'_>, reach: Reach) -> usize {
    if incumbent.spills || has_classes(problem) {
        reach.count
    } else {
        incumbent.registers_used.into()
    }
}

pub(super) const fn room(vertices: usize, width: usize, reach: Reach) -> usize {
    let own =
        2 * reach.room() + scratch::room::<u32>(reach.count) + 2 * scratch::room::<Color>(vertices);
    own + set_room(vertices) + larger(attempt::room(vertices, width), groups::room(vertices, width))
}

fn has_classes(problem: &Problem<'_>) -> bool {
    problem.contenders().any(|vertex| problem.constraints().class(vertex).is_some())
}

pub(super) fn improve(
    problem: &Problem<'_>,
    incumbent: &mut Allocation<'_>,
    reach: Reach,
) -> Result<(), Error> {
    let mut spare = core::mem::take(&mut incumbent.spare);
    let mut arena = spare.nested();
    let before = incumbent.score();
    let mut improver = Improver {
        problem,
        palette: Palette::full(problem, reach, &mut arena),
        population: arena.table(reach.count),
        budget: Budget::of(problem),
        has_classes: has_classes(problem),
        reach,
        incumbent,
    };
    improver.reduce_spills(&mut arena)?;
    improver.reduce_registers(&mut arena);
    improver.reduce_moves(&mut arena);
    improver.close_gaps(&mut arena);
    if improver.incumbent.score() < before {
        improver.sort_order(&mut arena);
    }
    incumbent.spare = spare;
    Ok(())
}

struct Improver<'s, 'p, 'i> {
    problem: &'s Problem<'p>,
    incumbent: &'s mut Allocation<'i>,
    /// All registers that can matter.
    palette: Palette<'s>,
    reach: Reach,
    /// The number of the incumbent's vertices in each colour of `palette`, as of the last census.
    population: Table<'s, Color, u32>,
    budget: Budget<'p>,
    /// With classes, registers differ in more than their number, so it matters which ones are used.
    has_classes: bool,
}

impl Improver<'_, '_, '_> {
    fn reduce_spills(&mut self, arena: &mut Arena<'_>) -> Result<(), Error> {
        let (offered, may_spill) = (self.problem.registers, self.problem.constraints().spill);
        if self.incumbent.spills && self.incumbent.lower_bound <= offered {
            let deadline = self.budget.after(self.budget.left() / if may_spill { 3 } else { 1 });
            if self.attempt(self.palette, Aim::NoSpills, deadline, arena) == Outcome::Impossible {
                self.incumbent.lower_bound = offered.saturating_add(1);
                if !may_spill {
                    return Err(Error::Impossible);
                }
            }
        }
        if !self.incumbent.spills {
            return Ok(());
        }
        let outcome = match may_spill {
            true => self.attempt(self.palette, Aim::CheapSpills, self.most_of_the_budget(), arena),
            false if self.incumbent.lower_bound > offered => Outcome::Impossible,
            false => Outcome::Open,
        };
        // Spills that cost nothing are only the best if it takes spills at all.
        let must_spill = self.incumbent.lower_bound > offered || self.incumbent.spill_cost() > 0;
        self.incumbent.spills_proven = outcome == Outcome::Solved && must_spill;
        match outcome {
            Outcome::Impossible => Err(Error::Impossible),
            _ if self.incumbent.stranded => Err(Error::NotFound),
            _ => Ok(()),
        }
    }

    /// Leaves a little for the moves.
    fn most_of_the_budget(&self) -> Deadline {
        let left = self.budget.left();
        self.budget.after(if self.problem.constraints().moves.is_empty() {
            left
        } else {
            left - left / 8
        })
    }

    fn reduce_registers(&mut self, arena: &mut Arena<'_>) {
        let deadline = self.most_of_the_budget();
        if self.has_classes {
            let halfway = self.budget.after(self.budget.left_until(deadline) / 2);
            while self.is_worth_reducing() && self.drop_any_register(halfway, arena) {}
            return self.choose_registers_exactly(deadline, arena);
        }
        // Spills normally mean that every register is in use, but not if more of them come free.
        let is_free = |vertex| self.problem.constraints().price(vertex) == 0;
        if self.incumbent.spills && self.problem.contenders().any(is_free) {
            return self.choose_registers_exactly(deadline, arena);
        }
        while self.is_worth_reducing() {
            let Some(victim) = self.least_populated(None) else { break };
            match self.attempt_without(victim, deadline, arena) {
                Outcome::Solved => {}
                Outcome::Impossible => self.incumbent.lower_bound = self.incumbent.registers_used,
                Outcome::Open => break,
            }
        }
    }

    fn is_worth_reducing(&self) -> bool {
        !self.incumbent.spills && self.incumbent.registers_used > self.incumbent.lower_bound
    }

    /// The unpinned colour in use with the fewest holders, of those that come after `previous` in
    /// that order.
    fn least_populated(&mut self, previous: Option<Color>) -> Option<Color> {
        self.take_census();
        let key = |color: Color| (self.population[color], !color.index() as u16);
        let in_use =
            self.palette.colors().filter(|&c| !self.palette.is_pinned(c) && self.population[c] > 0);
        in_use
            .filter(|&color| previous.is_none_or(|previous| key(color) > key(previous)))
            .min_by_key(|&color| key(color))
    }

    fn attempt_without(
        &mut self,
        victim: Color,
        deadline: Deadline,
        arena: &mut Arena<'_>,
    ) -> Outcome {
        let arena = &mut arena.nested();
        let palette =
            self.palette.subset(|color| color != victim && self.population[color] > 0, arena);
        self.attempt(palette, Aim::NoSpills, deadline, arena)
    }

    fn drop_any_register(&mut self, deadline: Deadline, arena: &mut Arena<'_>) -> bool {
        let mut previous = None;
        while self.budget.is_before(deadline)
            && let Some(victim) = self.least_populated(previous)
        {
            let share = self.budget.after(self.budget.left_until(deadline) / 4);
            if self.attempt_without(victim, share, arena) == Outcome::Solved {
                return true;
            }
            previous = Some(victim);
        }
        false
    }

    /// Searches the whole graph and all registers for an allocation as cheap with fewer of them.
    fn choose_registers_exactly(&mut self, deadline: Deadline, arena: &mut Arena<'_>) {
        while let Some(fewer) = usize::from(self.incumbent.registers_used).checked_sub(1)
            && fewer >= self.palette.pinned()
            && (self.incumbent.spills_proven || self.is_worth_reducing())
        {
            let ceiling = if self.incumbent.spills { self.incumbent.spill_cost() + 1 } else { 0 };
            let deadline =
                self.budget.after(self.budget.left_until(deadline).max(self.budget.allowance()));
            let (goal, arena) = (Goal { ceiling, colors: fewer }, &mut arena.nested());
            let mut colors = self.incumbent_in(self.palette, arena);
            let verdict = groups::search(
                self.problem,
                self.palette,
                goal,
                &mut colors,
                (&mut self.budget, deadline),
                arena,
            );
            self.adopt(self.palette, &colors, arena);
            if verdict.found.is_none() {
                self.incumbent.spills_proven &= verdict.complete;
                if verdict.complete && !self.incumbent.spills {
                    self.incumbent.lower_bound = self.incumbent.registers_used;
                }
                break;
            }
        }
    }

    fn reduce_moves(&mut self, arena: &mut Arena<'_>) {
        if self.incumbent.remaining_moves().next().is_none() {
            return;
        }
        self.take_census();
        let arena = &mut arena.nested();
        let in_use = self.palette.subset(|color| self.population[color] > 0, arena);
        let deadline = self.budget.after(self.budget.left().max(self.budget.allowance()));
        let (mut colors, mut members) = (
            self.incumbent_in(in_use, arena),
            arena.list::<Vertex>(self.problem.graph.vertex_count()),
        );
        self.problem.contenders().for_each(|vertex| members.push(vertex));
        {
            let arena = &mut arena.nested();
            let mut board =
                Board::new(self.problem.graph.matrix(), in_use, &mut self.budget, arena);
            board.seat(members.as_slice(), None);
            board.fill(&colors);
            Chain::new(&board, arena).remove_moves(&mut board, deadline, arena);
            board.save(&mut colors);
        }
        self.adopt(in_use, &colors, arena);
    }

    /// Moves the holders of high registers, all together, to lower ones that are not in use.
    fn close_gaps(&mut self, arena: &mut Arena<'_>) {
        self.take_census();
        let (palette, arena) = (self.palette, &mut arena.nested());
        let mut colors = self.incumbent_in(palette, arena);
        let mut in_use = self.palette.colors().filter(|&color| self.population[color] > 0).count();
        for gap in palette.colors() {
            let (problem, incumbent) = (self.problem, &*self.incumbent);
            let holders = |color| {
                problem
                    .contenders()
                    .filter(move |&v| incumbent.register(v) == Some(palette.register(color)))
            };
            let higher = (gap.index() + 1..palette.len()).rev().map(Color::from_index);
            let mut movable = higher
                .filter(|&c| self.population[c] > 0 && holders(c).all(|v| palette.allows(v, gap)));
            if in_use == 0 {
                break;
            } else if self.population[gap] > 0 {
                in_use -= 1;
            } else if let Some(color) = movable.next() {
                holders(color).for_each(|vertex| colors[vertex] = Maybe::some(gap));
                self.population[color] = 0;
                in_use -= 1;
            }
        }
        self.adopt(palette, &colors, arena);
    }

    /// Lists the vertices register by register, and those without one of the palette last.
    fn sort_order(&mut self, arena: &mut Arena<'_>) {
        self.take_census();
        let colors = self.incumbent_in(self.palette, &mut arena.nested());
        let mut rest = 0;
        for count in self.population.as_mut_slice() {
            (*count, rest) = (rest, rest + *count);
        }
        let mut order = Table::new(self.incumbent.order);
        for vertex in self.problem.graph.vertices() {
            let place = colors[vertex].get().map_or(&mut rest, |color| &mut self.population[color]);
            order[*place as usize] = vertex;
            *place += 1;
        }
    }

    /// Runs an attempt from the incumbent, and adopts the result if it is better.
    fn attempt(
        &mut self,
        palette: Palette<'_>,
        aim: Aim,
        deadline: Deadline,
        arena: &mut Arena<'_>,
    ) -> Outcome {
        let arena = &mut arena.nested();
        let mut colors = self.incumbent_in(palette, arena);
        let outcome = attempt::attempt(
            self.problem,
            palette,
            aim,
            &mut colors,
            (&mut self.budget, deadline),
            arena,
        );
        let spilled = self.problem.contenders().filter(|&vertex| colors[vertex] == Maybe::NONE);
        let price = spilled.map(|vertex| palette.constraints.price(vertex)).reduce(|a, b| a + b);
        let is_better = match aim {
            Aim::NoSpills => outcome == Outcome::Solved,
            Aim::CheapSpills => price < Some(self.incumbent.spill_cost()),
        };
        if is_better {
            self.adopt(palette, &colors, arena);
        }
        outcome
    }

    /// The incumbent in the colours of `palette`. A register that is not there gives no colour.
    fn incumbent_in<'s>(&self, palette: Palette<'_>, arena: &mut Arena<'s>) -> Colors<'s> {
        let mut colors = arena.table(self.problem.graph.vertex_bound());
        for (vertex, location) in self.incumbent.iter() {
            colors[vertex] =
                location.register().and_then(|register| palette.color(register)).into();
        }
        colors
    }

    fn adopt(&mut self, palette: Palette<'_>, colors: &Colors<'_>, arena: &mut Arena<'_>) {
        let mut registers = Table::new(self.incumbent.registers);
        for vertex in self.problem.contenders() {
            registers[vertex] = colors[vertex].get().map(|color| palette.register(color)).into();
        }
        self.incumbent.take_stock(arena.nested().set(self.reach.bound));
    }

    fn take_census(&mut self) {
        zero(self.population.as_mut_slice());
        for register in self.incumbent.iter().filter_map(|(_, location)| location.register()) {
            if let Some(color) = self.palette.color(register) {
                self.population[color] += 1;
            }
        }
    }
}
