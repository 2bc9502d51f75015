//! Splits webs, with as few cuts as it can find, until all the parts can be coloured.
//!
//! **Method.** First go through the points in order, and cut until none holds more webs than there
//! are registers, preferring cuts that relieve two such points. Parts without holes could then
//! always be coloured. So while some part spills, cut at the holes in it or nearest to it.
//!
//! For a small input, a search then looks for fewer cuts, trying each number in turn. While a
//! point is overfull, only the cuts that relieve it need be tried.
//!
//! **Cost.** O(M log M) for M marks, and a colouring per round. The search is bounded in steps.

mod cuts;

use cuts::Cuts;

use super::coloring::Coloring;
use super::{Error, Sweep, Webs, reserve};
use crate::color::{Effort, Strategy};
use crate::index::{Maybe, Register};
use crate::scratch::{Arena, room, set_room};

/// The colouring that parts must pass.
pub(super) fn coloring(registers: u16) -> Coloring {
    Coloring { registers, strategy: Strategy::Best, effort: Effort::LOW, spill: true }
}

/// The parts, and whether it is proven that fewer cuts do not suffice.
pub(super) fn split<'a>(
    webs: &Webs<'a>,
    registers: u16,
    limit: Option<u32>,
    arena: &mut Arena<'a>,
) -> Result<(Webs<'a>, bool), Error> {
    let (marks, limit) = (webs.marks.len(), limit.map_or(usize::MAX, |limit| limit as usize));
    reserve(arena, set_room(marks))?;
    let best = arena.set(marks);
    let (count, is_fewest) = {
        let arena = &mut arena.nested();
        let mut splitter =
            Splitter { webs, registers, cuts: Cuts::new(webs, registers, arena)?, steps: 0 };
        let fewest = splitter.cuts.fewest_more();
        if fewest > limit || !splitter.could_relieve_each_point() {
            return Err(Error::Impossible);
        }
        let greedy =
            (splitter.relieve() && splitter.untangle(limit, arena)?).then_some(splitter.cuts.count);
        best.copy_from(splitter.cuts.made);
        best.iter().for_each(|cut| splitter.cuts.undo(cut));

        let greedy = greedy.filter(|&count| count <= limit);
        let bound = greedy.unwrap_or(limit.min(marks / 2) + 1);
        match (splitter.search(fewest..bound, arena)?, greedy) {
            (Search::Found, _) => {
                best.copy_from(splitter.cuts.made);
                (splitter.cuts.count, true)
            }
            (search, Some(count)) => (count, search == Search::Exhausted),
            (Search::Exhausted, None) => return Err(Error::Impossible),
            (Search::GaveUp, None) => return Err(Error::NotFound),
        }
    };
    reserve(arena, Webs::room(webs.len() + count, marks))?;
    Ok((webs.split(best, count, arena), is_fewest))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Search {
    Found,
    Exhausted,
    GaveUp,
}

struct Splitter<'a> {
    webs: &'a Webs<'a>,
    registers: u16,
    cuts: Cuts<'a>,
    /// Spent by the search.
    steps: usize,
}

impl Splitter<'_> {
    /// The cut that takes `spot` from the mark at `index`, if there is one and it is open.
    fn cut_for(&self, spot: usize, index: u32) -> Option<usize> {
        let cut =
            (index as usize).checked_sub(1 - spot % 2).filter(|&cut| self.cuts.is_open(cut))?;
        self.cuts.relieved_by(cut).any(|relieved| relieved == spot).then_some(cut)
    }

    /// Whether each point by itself has enough webs that can be cut there.
    fn could_relieve_each_point(&self) -> bool {
        let spots = self.cuts.lines().flat_map(|(read, marks)| [(read, marks), (read + 1, marks)]);
        spots.filter(|&(spot, _)| self.cuts.is_overfull(spot)).all(|(spot, marks)| {
            let covers = |&&index: &&u32| {
                let mark = self.webs.marks[index as usize];
                if spot % 2 == 0 { mark.covers_read() } else { mark.covers_write() }
            };
            marks
                .iter()
                .filter(covers)
                .filter(|&&index| self.cut_for(spot, index).is_none())
                .count()
                <= self.registers.into()
        })
    }

    /// Cuts until no point is overfull, and tells whether that worked.
    fn relieve(&mut self) -> bool {
        const BEST_MERIT: u8 = 7;
        for (spot, marks) in
            self.cuts.lines().flat_map(|(read, marks)| [(read, marks), (read + 1, marks)])
        {
            for (merit, &index) in (0..=BEST_MERIT)
                .rev()
                .flat_map(|merit| marks.iter().map(move |index| (merit, index)))
            {
                if !self.cuts.is_overfull(spot) {
                    break;
                }
                if let Some(cut) = self.cut_for(spot, index).filter(|&cut| self.merit(cut) >= merit)
                {
                    self.cuts.make(cut);
                }
            }
        }
        self.cuts.excess == 0
    }

    /// Best is a cut that relieves two points; then one that bars no later cut; then one at a hole.
    fn merit(&self, cut: usize) -> u8 {
        let relieves_two =
            self.cuts.relieved_by(cut).filter(|&spot| self.cuts.is_overfull(spot)).count() == 2;
        4 * u8::from(relieves_two)
            + 2 * u8::from(!self.cuts.is_open(cut + 1))
            + u8::from(self.cuts.is_at_a_hole(cut))
    }

    /// Cuts at holes until the parts can be coloured, and tells whether that worked.
    fn untangle(&mut self, limit: usize, arena: &mut Arena<'_>) -> Result<bool, Error> {
        const ROUNDS: u32 = 48;
        for round in 0..ROUNDS {
            let arena = &mut arena.nested();
            let (parts, registers, _) = self.color(arena)?;
            let before = self.cuts.count;
            let mut spilled =
                parts.iter().filter(|part| registers[part.index()] == Maybe::NONE).peekable();
            if spilled.peek().is_none() {
                return Ok(true);
            }
            spilled.for_each(|part| self.cut_near(parts.place(part), 1 << (round / 3)));
            if self.cuts.count == before || self.cuts.count > limit {
                break;
            }
        }
        Ok(false)
    }

    /// Cuts the part with these marks at a hole. Failing that, cuts at so many `others` nearby,
    /// and failing that anywhere in the part.
    fn cut_near(&mut self, part: core::ops::Range<usize>, others: usize) {
        /// The number of marks that are looked at for each hole that is wanted.
        const REACH: usize = 256;
        let is_hole = |cuts: &Cuts<'_>, cut: usize| cuts.is_open(cut) && cuts.is_at_a_hole(cut);
        if let Some(cut) = part.clone().find(|&cut| is_hole(&self.cuts, cut)) {
            return self.cuts.make(cut);
        }
        let (marks, by_line, before) = (self.webs.marks, self.cuts.by_line, self.cuts.count);
        let line = marks[part.start.midpoint(part.end)].line();
        let middle = by_line.partition_point(|&index| marks[index as usize].line() < line);
        let outwards = (0..(REACH * others).min(marks.len()))
            .flat_map(|away| [middle + away, middle.wrapping_sub(away + 1)]);
        for cut in outwards.filter_map(|place| by_line.get(place)).map(|&index| index as usize) {
            if self.cuts.count == before + others {
                return;
            } else if is_hole(&self.cuts, cut) {
                self.cuts.make(cut);
            }
        }
        if let Some(cut) = part
            .into_iter()
            .find(|&cut| self.cuts.is_open(cut))
            .filter(|_| self.cuts.count == before)
        {
            self.cuts.make(cut);
        }
    }

    /// The parts under the present cuts, their registers, and whether those are proven optimal.
    fn color<'s>(
        &self,
        arena: &mut Arena<'s>,
    ) -> Result<(Webs<'s>, &'s [Maybe<Register>], bool), Error>
    where
        Self: 's,
    {
        let count = self.webs.len() + self.cuts.count;
        reserve(arena, Webs::room(count, self.webs.marks.len()) + room::<Register>(count))?;
        let (parts, registers) =
            (self.webs.split(self.cuts.made, self.cuts.count, arena), arena.dirty(count));
        let arena = &mut arena.nested();
        let is_proven = coloring(self.registers).run(
            &parts,
            &Sweep::carve(&parts, arena)?,
            registers,
            arena,
        )?;
        Ok((parts, registers, is_proven))
    }

    /// Looks for a set of cuts that suffices, of each of the `sizes` in turn, and leaves it made.
    fn search(
        &mut self,
        sizes: core::ops::Range<usize>,
        arena: &mut Arena<'_>,
    ) -> Result<Search, Error> {
        const MOST_MARKS: usize = 2000;
        if !sizes.is_empty() && self.webs.marks.len() > MOST_MARKS {
            return Ok(Search::GaveUp);
        }
        for size in sizes {
            match self.search_size(size, &mut arena.nested())? {
                Search::Exhausted => {}
                ended => return Ok(ended),
            }
        }
        Ok(Search::Exhausted)
    }

    fn search_size(&mut self, size: usize, arena: &mut Arena<'_>) -> Result<Search, Error> {
        const MOST_STEPS: usize = 30_000_000;
        const STEPS_TO_COLOR: usize = 50_000;
        reserve(arena, room::<u32>(size))?;
        let (mut trail, marks) = (arena.list::<u32>(size), self.webs.marks.len());
        let mut next = 0;
        while self.steps < MOST_STEPS {
            self.steps += 4 * marks;
            if trail.is_full() && self.cuts.excess == 0 {
                self.steps += STEPS_TO_COLOR + 100 * marks;
                match self.color(&mut arena.nested())? {
                    (_, registers, _) if !registers.contains(&Maybe::NONE) => {
                        return Ok(Search::Found);
                    }
                    (.., false) => break,
                    (.., true) => {}
                }
            }
            let overfull = self.cuts.first_overfull();
            let helps = |&cut: &usize| {
                self.cuts.is_open(cut)
                    && overfull.is_none_or(|spot| self.cuts.relieved_by(cut).any(|s| s == spot))
            };
            let has_room = self.cuts.count + self.cuts.fewest_more().max(1) <= size;
            if let Some(cut) = (next..marks).find(helps).filter(|_| has_room) {
                self.cuts.make(cut);
                trail.push(cut as u32);
                // With no point overfull the order does not matter, so only ascending ones count.
                next = if overfull.is_some() { 0 } else { cut + 1 };
            } else if let Some(last) = trail.pop() {
                self.cuts.undo(last as usize);
                next = last as usize + 1;
            } else {
                return Ok(Search::Exhausted);
            }
        }
        Ok(Search::GaveUp)
    }
}
