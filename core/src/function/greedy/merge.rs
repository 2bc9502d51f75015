//! Chooses what is in which register where paths meet.
//!
//! A value stays in a register if nearly all the weight of the edges has it in one; otherwise
//! loading it on the others would cost more than loading it when needed. A parameter gets one if
//! half of that weight brings its argument in one. Which register is decided by the majority vote of
//! Boyer and Moore, so the cost is linear in the registers and arguments of the edges.

use super::Greedy;
use super::hints::Hint;
use crate::function::cfg::EdgeId;
use crate::function::machine::members;
use crate::function::operand::flags::LAST;
use crate::function::scan::{Policy, Resident, Scan};
use crate::function::{Block, Class, Reg, RegSet};

/// How much more weight must have a value in a register than lack it, for it to stay in one.
const ODDS: u32 = 8;

impl Hint {
    /// Counts an edge that brings the value in `reg`. Being `apt` breaks a tie.
    #[inline(always)]
    fn vote(&mut self, reg: Reg, weight: u32, apt: bool) {
        let votes = 2 * weight.min(1 << 14) as u16 + u16::from(apt);
        if self.usual == reg.into() {
            self.lead = self.lead.saturating_add(votes);
        } else if self.lead < votes {
            (self.usual, self.lead) = (reg.into(), votes - self.lead);
        } else {
            self.lead -= votes;
        }
    }
}

impl Greedy<'_> {
    /// Fills the registers for `block`, starting from its heaviest edge.
    #[inline(always)]
    pub(super) fn merge(&mut self, scan: &mut Scan<'_, '_>, block: Block, heaviest: EdgeId) {
        let exit = |scan: &Scan<'_, '_>, edge: EdgeId| scan.exit(scan.program.cfg.edges[edge].from);
        scan.resume(exit(scan, heaviest), block);
        // The registers on which all edges agree are the usual case, and need no vote.
        let (mut total, mut disputed) = (0_u32, RegSet::EMPTY);
        for edge in scan.forward_edges(block) {
            total = total.saturating_add(scan.edge_weight(edge));
            if exit(scan, edge) != exit(scan, heaviest) {
                let mut differing = scan.registers.occupied;
                for &held in scan.log.residents(exit(scan, edge)) {
                    if scan.registers.holder(held.reg()) == held {
                        differing.remove(held.reg());
                    }
                }
                disputed = disputed | differing;
            }
        }
        if !disputed.is_empty() {
            self.settle(scan, block, disputed, total);
        }
        if !scan.program.bodies[block].params().is_empty() {
            self.place_params(scan, block, total);
        }
    }

    /// Drops or moves the values in the `disputed` registers, of edges of `total` weight.
    #[inline(never)]
    fn settle(&mut self, scan: &mut Scan<'_, '_>, block: Block, disputed: RegSet, total: u32) {
        let mut unstored = RegSet::EMPTY;
        for edge in scan.forward_edges(block) {
            let weight = scan.edge_weight(edge);
            for held in scan.log.residents(scan.exit(scan.program.cfg.edges[edge].from)) {
                let (value, reg) = (held.value(), held.reg());
                let Some(here) = scan.registers.find(value).filter(|&here| disputed.contains(here))
                else {
                    continue;
                };
                let apt =
                    scan.machine.callee_saved.contains(reg) && self.hints.crossing.contains(value);
                let hint = &mut self.hints.values[value];
                hint.tally = hint.tally.saturating_add(weight);
                hint.vote(reg, weight, apt);
                if !held.is_stored() {
                    unstored.insert(here);
                }
            }
        }
        for class in Class::ALL {
            let mut moving = 0;
            for reg in members(class, disputed.mask(class)) {
                let held = scan.registers.release(reg).with_stored(!unstored.contains(reg));
                let hint = &mut self.hints.values[held.value()];
                let (present, _) =
                    (core::mem::take(&mut hint.tally), core::mem::take(&mut hint.lead));
                if total - present <= present / ODDS {
                    scan.registers.occupy(held);
                    moving |= if hint.usual == reg.into() { 0 } else { reg.bit() };
                }
            }
            for reg in members(class, moving) {
                let usual = self.hints.values[scan.registers.holder(reg).value()].usual.reg();
                if let Some(usual) = usual.filter(|&usual| !scan.registers.occupied.contains(usual))
                {
                    let held = scan.registers.release(reg);
                    scan.registers.occupy(held.moved_to(usual));
                }
            }
        }
    }

    #[inline(never)]
    fn place_params(&mut self, scan: &mut Scan<'_, '_>, block: Block, total: u32) {
        let params = scan.program.bodies[block].params();
        for edge in scan.forward_edges(block) {
            let (weight, from) = (scan.edge_weight(edge), scan.program.cfg.edges[edge].from);
            for (param, arg) in
                scan.program.ops[params].iter().zip(&scan.program.ops[scan.program.args[edge]])
            {
                let Some(reg) = scan.at_exit(from, arg.value).map(Resident::reg) else { continue };
                let apt = scan.machine.callee_saved.contains(reg)
                    == self.hints.crossing.contains(param.value);
                let hint = &mut self.hints.values[param.value];
                hint.tally = hint.tally.saturating_add(weight);
                if !scan.registers.occupied.contains(reg) {
                    hint.vote(reg, weight, apt);
                }
            }
        }
        // Those whose votes can be honoured go first, so that the others do not take their registers.
        for is_last_round in [false, true] {
            for id in params.iter() {
                let param = scan.program.ops[id];
                let hint = &mut self.hints.values[param.value];
                let is_wanted = !param.is(LAST) && hint.tally >= total - hint.tally;
                let voted = hint
                    .usual
                    .reg()
                    .filter(|&reg| hint.lead > 0 && !scan.registers.occupied.contains(reg));
                if is_last_round || (is_wanted && voted.is_some()) {
                    (hint.tally, hint.lead) = (0, 0);
                    let vacant = if is_wanted { scan.vacant(param.class()) } else { 0 };
                    let reg = voted
                        .filter(|_| is_wanted)
                        .or_else(|| self.pick(scan, param.value, param.class(), vacant));
                    reg.inspect(|&reg| scan.registers.occupy_with(param.value, reg, false));
                }
            }
        }
    }
}
