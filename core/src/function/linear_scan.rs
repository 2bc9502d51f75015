//! Linear scan with second chances: the shared scan under its cheapest policy.
//!
//! It looks no further ahead than each value's next use. A value takes the first free register,
//! and the one whose next use is farthest is evicted. Where paths meet, the registers stay as one
//! of them left them, less what the others lack. A loop keeps only what it uses.

use super::cfg::EdgeId;
use super::machine::{Mask, members};
use super::pipeline::{self, Job};
use super::room::Room;
use super::scan::{self, Outcome, Policy, Scan, narrow};
use super::values::Val;
use super::{Allocation, Block, Class, Error, Function, Machine, Reg, RegSet};

/// Allocates in the least time and flash.
pub fn linear_scan<'s>(
    function: &impl Function,
    machine: &Machine<'_>,
    scratch: &'s mut [u64],
) -> Result<Allocation<'s>, Error> {
    pipeline::allocate(function, machine, scratch, run, false)
}

pub(super) fn run(job: &mut Job<'_, '_>, room: &mut Room<'_>) -> Result<Outcome, Error> {
    scan::run(job, room, &mut LinearScan)
}

struct LinearScan;

impl Policy for LinearScan {
    #[inline(always)]
    fn pick(&self, scan: &Scan<'_, '_>, value: Val, class: Class, vacant: Mask) -> Option<Reg> {
        if vacant == 0 {
            return None;
        }
        let wish = scan.wish(value).filter(|reg| vacant & reg.bit() != 0);
        wish.or_else(|| {
            Some(scan.machine.first(class, narrow(vacant, !scan.machine.callee_saved.mask(class))))
        })
    }

    #[inline]
    fn enter(&mut self, scan: &mut Scan<'_, '_>, block: Block, edge: EdgeId) {
        scan.resume(scan.exit(scan.program.cfg.edges[edge].from), block);
        let mut dropped = RegSet::EMPTY;
        for other in scan.forward_edges(block).filter(|&other| other != edge) {
            let mut absent = scan.registers.occupied;
            for held in scan.log.residents(scan.exit(scan.program.cfg.edges[other].from)) {
                scan.registers.find(held.value()).inspect(|&reg| absent.remove(reg));
            }
            dropped = dropped | absent;
        }
        let loop_end = scan.program.loop_end(block);
        for class in Class::ALL {
            let doubtful = if loop_end.is_some() { scan.registers.occupied } else { dropped };
            for reg in members(class, doubtful.mask(class)) {
                let next_use = scan.registers.values[scan.registers.holder(reg).value()].next_use;
                if dropped.contains(reg) || loop_end.is_some_and(|end| next_use >= end) {
                    scan.registers.release(reg);
                }
            }
        }
        scan.inherit_params(self, edge, |_| true);
    }
}
