//! The default strategy: the shared scan under a policy that looks ahead.
//!
//! A value that lives across a call prefers a callee-saved register. Otherwise it prefers the one
//! that it or its heirs have had or will need, so that moves vanish; or else one that nothing is
//! known to want. The value whose next use is farthest is evicted, counting the next round of the
//! loop as a use of what the loop carries.

mod header;
mod hints;
mod merge;
mod pressure;

use hints::Hints;
use pressure::Pressure;

use super::cfg::EdgeId;
use super::machine::Mask;
use super::operand::Turn;
use super::pipeline::{self, Job};
use super::program::{Op, OpId};
use super::room::{Map, Room};
use super::scan::{self, Outcome, Policy, Scan, narrow};
use super::values::{Place, Val};
use super::{Allocation, Block, Class, Error, Function, Machine, Reg, RegSet};

/// How many heirs in a row are asked for a register.
const GENERATIONS: usize = 4;

/// Allocates with the fewest moves and spills. This is the default.
pub fn greedy<'s>(
    function: &impl Function,
    machine: &Machine<'_>,
    scratch: &'s mut [u64],
) -> Result<Allocation<'s>, Error> {
    pipeline::allocate(function, machine, scratch, run, true)
}

pub(super) fn run(job: &mut Job<'_, '_>, room: &mut Room<'_>) -> Result<Outcome, Error> {
    let mut hints = Hints::new(job, room)?;
    let loops = pressure::measure(job, room, &mut hints)?;
    let candidates =
        if loops.len() > 0 { job.liveness.values.len().min(header::CANDIDATES) } else { 0 };
    let candidates = room.keep(candidates)?;
    scan::run(
        job,
        room,
        &mut Greedy { hints, loops, candidates, header: None, carried: RegSet::EMPTY },
    )
}

struct Greedy<'s> {
    hints: Hints<'s>,
    loops: &'s Map<Block, Pressure>,
    /// Room for the values that compete at a loop's header.
    candidates: &'s mut Map<usize, Val>,
    /// The header of the current loop.
    header: Option<Block>,
    /// The registers that hold something there.
    carried: RegSet,
}

impl Greedy<'_> {
    /// Whether `value` has a call still to cross.
    #[inline(always)]
    fn crosses(&self, scan: &Scan<'_, '_>, value: Val) -> bool {
        self.hints.crossing.contains(value) && {
            let end = scan.registers.values[value].end.max(self.hints.values[value].carried_until);
            end >= self.hints.next_call(scan.now)
        }
    }
}

impl Policy for Greedy<'_> {
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn pick(&self, scan: &Scan<'_, '_>, value: Val, class: Class, vacant: Mask) -> Option<Reg> {
        if vacant == 0 {
            return None;
        }
        let saved = scan.machine.callee_saved.mask(class);
        let (mut heir, mut crosses) = (value, self.crosses(scan, value));
        for _ in 0..GENERATIONS {
            let hint = &self.hints.values[heir];
            let candidates = if crosses { narrow(vacant, saved) } else { vacant };
            let open = |place: Place| place.reg().filter(|reg| candidates & reg.bit() != 0);
            if let Some(reg) = open(hint.usual).or_else(|| open(hint.wish).filter(|_| !crosses)) {
                return Some(reg);
            }
            heir = hint.heir;
            if heir == Val::NONE {
                break;
            }
            crosses |= heir > value && self.hints.crossing.contains(heir);
        }
        let candidates = narrow(vacant, if crosses { saved } else { !saved });
        let unwanted = narrow(candidates, !self.carried.mask(class));
        Some(scan.machine.first(class, narrow(unwanted, !self.hints.wished.mask(class))))
    }

    /// A value that is in memory anyway is not moved for the sake of one last use.
    #[inline]
    fn refuge(&self, scan: &Scan<'_, '_>, value: Val, class: Class, vacant: Mask) -> Option<Reg> {
        let info = &scan.registers.values[value];
        let is_carried = self.hints.values[value].carried_until > scan.now;
        let can_wait = info.is_always_stored() && !is_carried && info.next_use >= info.end;
        self.pick(scan, value, class, if can_wait { 0 } else { vacant })
    }

    #[inline(always)]
    fn slack(&self, scan: &Scan<'_, '_>, value: Val) -> u32 {
        let (next, until) =
            (scan.registers.values[value].next_use, self.hints.values[value].carried_until);
        if until > scan.now { next.min(until).0 } else { next.0 }
    }

    #[inline(always)]
    fn enter(&mut self, scan: &mut Scan<'_, '_>, block: Block, edge: EdgeId) {
        self.merge(scan, block, edge);
        if scan.program.cfg.loop_header(block) == Some(block) {
            self.plan_loop(scan, block);
        }
    }

    #[inline(always)]
    fn begin(&mut self, scan: &Scan<'_, '_>, block: Block) {
        let header = scan.program.cfg.loop_header(block);
        if core::mem::replace(&mut self.header, header) == header {
            return;
        }
        self.carried = RegSet::EMPTY;
        let Some(header) = header else { return };
        let end = scan.program.loop_end(header).unwrap_or(OpId(0));
        for held in scan.log.residents(scan.entry(header)) {
            self.carried.insert(held.reg());
            if held.value() < scan.program.bodies[header].first_value {
                let hint = &mut self.hints.values[held.value()];
                (hint.carried_until, hint.usual) = (end, held.reg().into());
            }
        }
    }

    #[inline(always)]
    fn defined(&mut self, def: &Op) {
        let hint = &mut self.hints.values[def.value];
        hint.usual = def.place;
        if hint.heir != Val::NONE && def.turn != Turn::FIXED {
            let heir = hint.heir;
            let usual = &mut self.hints.values[heir].usual;
            *usual = if *usual == Place::MEMORY { def.place } else { *usual };
        }
    }
}
