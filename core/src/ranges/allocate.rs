//! The algorithms that users choose from, and their result.
//!
//! Each starts from the pressure, which a bare graph does not have. Where it exceeds the registers,
//! something must spill or split, which proves failures at once. And linear scan, which spills
//! where the pressure is, gives a result that a search must beat.

use super::coloring::{self, Coloring};
use super::{Error, Part, Sweep, Web, Webs, linear_scan, reserve, split, within};
use crate::color::{Effort, Strategy};
use crate::index::{Location, Maybe, Register};
use crate::scratch::{Arena, room};

/// A way to give webs registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Algorithm {
    /// Chaitin's simplification. It fails if anything would spill.
    Basic,
    /// The same, with as few webs in memory as a short search can find.
    Spilling {
        /// It fails if more than so many would spill.
        limit: Option<u32>,
    },
    /// Makes as few cuts in webs as it can, so that all the parts get registers.
    Splitting {
        /// It fails if so many cuts do not suffice.
        limit: Option<u32>,
    },
    /// DSATUR, which spills what it cannot colour.
    Dsatur,
    /// Linear scan, which needs no graph and so has no limit on the number of webs.
    LinearScan,
    /// The [best](crate::color::best()) that a search can find: the fewest spills, then registers.
    Phantom,
}

/// A location for every web, or for every part of it.
#[derive(Clone, Copy, Debug)]
pub struct Allocation<'a> {
    webs: Webs<'a>,
    registers: &'a [Maybe<Register>],
    optimal: bool,
}

impl<'a> Allocation<'a> {
    /// The webs. After splitting these are the parts, those of one web next to each other.
    pub fn webs(&self) -> &Webs<'a> {
        &self.webs
    }

    /// One of the [webs](Self::webs) with its location, if it exists.
    pub fn part(&self, web: Web) -> Option<Part<'a>> {
        let location =
            self.registers.get(web.index())?.get().map_or(Location::Memory, Location::Register);
        Some(Part {
            origin: self.webs.origin(web)?,
            variable: self.webs.variable(web)?,
            marks: self.webs.marks(web),
            location,
        })
    }

    /// The number of registers in use. They are the lowest.
    pub fn registers_used(&self) -> u16 {
        score(self.registers).1
    }

    /// The number of webs in memory.
    pub fn spills(&self) -> usize {
        score(self.registers).0
    }

    /// Whether it is proven that nothing does with fewer spills or cuts, nor with the same
    /// and fewer registers.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }
}

/// The spills, and the registers in use.
fn score(registers: &[Maybe<Register>]) -> (usize, u16) {
    let used = registers
        .iter()
        .filter_map(|register| register.get())
        .max()
        .map_or(0, |highest| highest.number() + 1);
    (registers.iter().filter(|&&register| register == Maybe::NONE).count(), used)
}

/// Gives `webs` the registers numbered below `registers`.
///
/// The room that it needs depends on the webs. Too little is an error that says how much more.
pub fn allocate<'a>(
    webs: &Webs<'a>,
    registers: u16,
    algorithm: Algorithm,
    scratch: &'a mut [u64],
) -> Result<Allocation<'a>, Error> {
    if algorithm != Algorithm::LinearScan {
        coloring::check_size(webs.len())?;
    }
    within(scratch, |arena| {
        let (webs, fewest_cuts) = match algorithm {
            Algorithm::Splitting { limit } => split::split(webs, registers, limit, arena)?,
            _ => (*webs, true),
        };
        reserve(arena, room::<Register>(webs.len()))?;
        let chosen = arena.dirty(webs.len());
        let arena = &mut arena.nested();
        let sweep = Sweep::carve(&webs, arena)?;
        let peak = sweep.peak().map_or(0, |(_, live)| live);
        let job =
            Job { webs: &webs, sweep, registers, excess: peak.saturating_sub(registers.into()) };
        let is_proven = job.run(algorithm, chosen, arena)?;

        let (spills, used) = score(chosen);
        let meets_pressure =
            if spills == 0 { usize::from(used) == peak } else { spills == job.excess };
        Ok(Allocation {
            webs,
            registers: chosen,
            optimal: fewest_cuts && (is_proven || meets_pressure),
        })
    })
}

struct Job<'a> {
    webs: &'a Webs<'a>,
    sweep: Sweep<'a>,
    registers: u16,
    /// By how many webs the peak of the pressure exceeds the registers. So many spill at least.
    excess: usize,
}

impl Job<'_> {
    /// Steps per web, for `spilling` and for `phantom`.
    const GLANCE: u64 = 800;
    const SEARCH: u64 = 70_000;

    /// Fills in `chosen`, and tells whether a search has proven that optimal.
    fn run(
        &self,
        algorithm: Algorithm,
        chosen: &mut [Maybe<Register>],
        arena: &mut Arena<'_>,
    ) -> Result<bool, Error> {
        let color = |strategy, spill| Coloring {
            registers: self.registers,
            strategy,
            effort: Effort::LOW,
            spill,
        };
        match algorithm {
            Algorithm::Basic if self.excess > 0 => Err(Error::Impossible),
            Algorithm::Basic => {
                color(Strategy::Chaitin, false).run(self.webs, &self.sweep, chosen, arena)
            }
            Algorithm::Spilling { limit } => {
                self.spill_within(limit.map_or(usize::MAX, |limit| limit as usize), chosen, arena)
            }
            Algorithm::Splitting { .. } => {
                split::coloring(self.registers).run(self.webs, &self.sweep, chosen, arena)
            }
            Algorithm::Dsatur => {
                color(Strategy::Dsatur, true).run(self.webs, &self.sweep, chosen, arena)
            }
            Algorithm::LinearScan => {
                linear_scan::scan(self.webs, &self.sweep, self.registers, chosen, arena)
                    .map(|()| false)
            }
            Algorithm::Phantom => self.search(Self::SEARCH, chosen, arena),
        }
    }

    fn spill_within(
        &self,
        limit: usize,
        chosen: &mut [Maybe<Register>],
        arena: &mut Arena<'_>,
    ) -> Result<bool, Error> {
        if self.excess > limit {
            return Err(Error::Impossible);
        }
        let mut is_proven = self.search(Self::GLANCE, chosen, arena)?;
        if score(chosen).0 > limit && !is_proven {
            // A refusal deserves a harder look.
            is_proven = self.search(Self::SEARCH, chosen, arena)?;
        }
        match score(chosen).0 {
            spills if spills <= limit => Ok(is_proven),
            _ => Err(if is_proven { Error::Impossible } else { Error::NotFound }),
        }
    }

    /// The better of linear scan and of `best` with so many steps per web.
    fn search(
        &self,
        steps: u64,
        chosen: &mut [Maybe<Register>],
        arena: &mut Arena<'_>,
    ) -> Result<bool, Error> {
        linear_scan::scan(self.webs, &self.sweep, self.registers, chosen, arena)?;
        // Webs without holes leave nothing to search for.
        if self.sweep.has_no_holes() {
            return Ok(true);
        }
        reserve(arena, room::<Register>(chosen.len()))?;
        let arena = &mut arena.nested();
        let searched = arena.dirty(chosen.len());
        let effort = Effort(steps * self.webs.len().max(1000) as u64);
        let coloring =
            Coloring { registers: self.registers, strategy: Strategy::Best, effort, spill: true };
        let is_proven = coloring.run(self.webs, &self.sweep, searched, arena)?;
        if score(searched) < score(chosen) {
            chosen.copy_from_slice(searched);
        }
        Ok(is_proven)
    }
}
