//! Chooses what a loop keeps in registers from one round to the next (after Braun and Hack).
//!
//! The values defined in the loop need some registers, and more across its calls. What is left
//! goes to the values from outside, the most used first. Those are loaded before the loop, and
//! moved to callee-saved registers if it has calls; all others leave their registers. A much used
//! value is kept even where there seems to be no room, since the peak pressure may be elsewhere.
//!
//! Uses are counted in a window at the start of the loop, so deep nests stay linear in cost.

use super::Greedy;
use crate::function::operand::Turn;
use crate::function::scan::{Policy, Resident, Scan};
use crate::function::values::Val;
use crate::function::{Block, Class, Machine, Reg};

/// The operands of a loop in which uses are counted.
const WINDOW: usize = 2000;

/// The most values that compete for the registers at one header.
pub(super) const CANDIDATES: usize = 128;

/// The registers that carried values never get, so that an instruction finds room for its operands.
const WORKING_REGISTERS: i32 = 3;

/// The uses in each round that earn a value from outside a register across a loop's calls.
const USES_ACROSS_CALLS: u32 = 5;

/// The registers of a class that are left for the values that a loop carries.
#[derive(Clone, Copy)]
struct Allowance {
    /// Those that the loop's own values never need.
    free: i32,
    /// Those that may be handed out at all.
    most: i32,
}

impl Allowance {
    /// Those of all registers and of the callee-saved ones, given the peak pressures on them.
    fn both(machine: &Machine<'_>, class: Class, peaks: [i32; 2]) -> [Self; 2] {
        let all = machine.allocatable.mask(class);
        let [all, saved] =
            [all, all & machine.callee_saved.mask(class)].map(|m| m.count_ones() as i32);
        let most = all - WORKING_REGISTERS.min(all / 2);
        [Self { free: all - peaks[0], most }, Self { free: saved - peaks[1], most: saved }]
    }

    /// Whether a value from outside may have one.
    fn admits(self, is_hot: bool) -> bool {
        self.free > 0 || (is_hot && self.most > 0)
    }

    /// Whether a parameter, which is counted among the loop's own values, may keep one.
    fn retains(self, is_hot: bool) -> bool {
        self.most > 0 && (self.free >= 0 || is_hot)
    }

    fn settle(&mut self, is_param: bool, is_kept: bool) {
        self.free += i32::from(is_param) - i32::from(is_kept);
        self.most -= i32::from(is_kept);
    }
}

impl Greedy<'_> {
    /// Changes the registers, which are as the edges into the loop of `header` suggest.
    #[inline(never)]
    pub(super) fn plan_loop(&mut self, scan: &mut Scan<'_, '_>, header: Block) {
        let count = self.gather_candidates(scan, header);
        let has_calls = self.loops[header].has_calls();
        let first = scan.program.bodies[header].first_value;
        let mut allowances = Class::ALL
            .map(|class| Allowance::both(scan.machine, class, self.loops[header].of(class)));
        let mut homeless = 0;
        for index in 0..count {
            let value = self.candidates[index];
            let uses = (core::mem::take(&mut self.hints.values[value].tally) - 1) / scan.weight;
            let [any, saved] = &mut allowances[scan.registers.values[value].class().index()];
            let (is_param, crosses) = (
                value >= first,
                has_calls && (value < first || self.hints.crossing.contains(value)),
            );
            let is_kept = if is_param {
                any.retains(uses > 1) && (!crosses || saved.retains(uses > 1))
            } else {
                any.admits(uses > 0) && (!crosses || saved.admits(uses >= USES_ACROSS_CALLS))
            };
            any.settle(is_param, is_kept);
            if crosses {
                saved.settle(is_param, is_kept);
            }
            let current = scan.registers.find(value);
            if is_kept
                && current.is_some_and(|reg| !crosses || scan.machine.callee_saved.contains(reg))
            {
                continue;
            }
            let is_stored =
                current.map_or(!is_param, |reg| scan.registers.release(reg).is_stored());
            if is_kept {
                self.candidates[homeless] = value;
                self.hints.values[value].lead = u16::from(is_stored) | u16::from(crosses) << 1;
                homeless += 1;
            }
        }
        for index in 0..homeless {
            let value = self.candidates[index];
            let notes = core::mem::take(&mut self.hints.values[value].lead);
            if let Some(reg) = self.lodge(scan, value, notes & 2 != 0, first) {
                scan.registers.occupy_with(value, reg, notes & 1 != 0);
            }
        }
    }

    /// Lists the residents and what the loop uses from before it, the most used first. Each gets a
    /// tally of one more than the weight of its uses.
    fn gather_candidates(&mut self, scan: &Scan<'_, '_>, header: Block) -> usize {
        let (body, mut count) = (&scan.program.bodies[header], 0);
        let mut add = |value: Val, weight: u32| {
            let tally = &mut self.hints.values[value].tally;
            if *tally == 0 {
                let Some(place) = self.candidates.as_mut_slice().get_mut(count) else { return };
                (*place, *tally, count) = (value, 1, count + 1);
            }
            *tally = tally.saturating_add(weight);
        };
        for class in Class::ALL {
            for held in scan.registers.among(class, !0) {
                add(held.value(), if held.value() >= body.first_value { body.weight } else { 0 });
            }
        }
        let (own, mut window) = (Val(body.first_value.0 + body.params().len() as u32), WINDOW);
        for &block in scan.program.cfg.loop_blocks(header) {
            let inner = &scan.program.bodies[block];
            for op in scan.program.ops[inner.operands()].iter().take(window) {
                if op.value < own && op.turn != Turn::FIXED && op.turn != Turn::RESERVED {
                    add(op.value, inner.weight.min(body.weight));
                }
            }
            window = window.saturating_sub(inner.ops.len() + 1);
            if window == 0 {
                break;
            }
        }
        // Insertion sort: the list is short, and the library's sort costs kilobytes of flash.
        let (candidates, hints) = (self.candidates.as_mut_slice(), &self.hints.values);
        for mut index in 1..count {
            let value = candidates[index];
            while index > 0 && hints[candidates[index - 1]].tally < hints[value].tally {
                (candidates[index], index) = (candidates[index - 1], index - 1);
            }
            candidates[index] = value;
        }
        count
    }

    /// A register for `value`, which must be callee-saved if it `crosses` a call. A parameter, from
    /// `first` on, that crosses none makes way for it.
    fn lodge(&self, scan: &mut Scan<'_, '_>, value: Val, crosses: bool, first: Val) -> Option<Reg> {
        let class = scan.registers.values[value].class();
        let (saved, vacant) = (scan.machine.callee_saved.mask(class), scan.vacant(class));
        if !crosses || vacant & saved != 0 || vacant == 0 {
            return self.pick(scan, value, class, if crosses { vacant & saved } else { vacant });
        }
        let can_move =
            |held: &Resident| held.value() >= first && !self.hints.crossing.contains(held.value());
        let squatter = scan.registers.among(class, saved).find(can_move)?;
        scan.registers.release(squatter.reg());
        scan.registers.occupy(squatter.moved_to(scan.machine.first(class, vacant)));
        Some(squatter.reg())
    }
}
