//! Takes the registers across an instruction with any constraints.
//!
//! A [`Plan`] is made for each class. One parallel move then takes the values that are in the way
//! to safety, and brings the operands to their places.

use super::plan::{Plan, Thrift};
use super::{Policy, Scan};
use crate::function::machine::{Mask, members};
use crate::function::operand::Turn;
use crate::function::operand::flags::{DEF, LAST};
use crate::function::program::{Op, OpId};
use crate::function::room::Span;
use crate::function::values::{Place, Val};
use crate::function::{Class, Error, Inst, Reg, RegSet};

impl Scan<'_, '_> {
    #[inline(never)]
    pub(super) fn instruction(
        &mut self,
        policy: &mut impl Policy,
        inst: Inst,
        clobbers: &RegSet,
    ) -> Result<(), Error> {
        let ops = self.program.steps[inst].ops();
        let classes = self.program.ops[ops].iter().fold(0, |classes, op| classes | 1 << op.class);
        (self.site, self.now) = (inst.into(), ops.start());
        for class in Class::ALL {
            let clobbers = clobbers.mask(class) & self.machine.allocatable.mask(class);
            *self.outcome.written.mask_mut(class) |= clobbers;
            let displaces = clobbers & self.registers.occupied.mask(class) != 0;
            if displaces || classes >> class as u8 & 1 != 0 {
                let mut plan = Plan::new(class, ops, clobbers, Thrift::None);
                while self.plan(policy, &mut plan).is_none() {
                    let thrift = plan.thrift.next().ok_or(Error::Unsatisfied(inst))?;
                    plan = Plan::new(class, ops, clobbers, thrift);
                }
                self.carry_out(policy, &plan);
                self.results(policy, &plan, inst);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn carry_out(&mut self, policy: &impl Policy, plan: &Plan) {
        let class = plan.class;
        // The copies that outlast the instruction, and whose values do too.
        let mut lasting = plan.filled & !plan.written;
        for id in plan.ops.iter() {
            let op = self.program.ops[id];
            if plan.covers(&op) && !op.is(DEF) {
                self.registers.values[op.value].next_use = op.next_use;
                if op.place == Place::MEMORY {
                    self.put_in_memory(op.value);
                }
                if op.is(LAST) {
                    lasting &= !self.copies(class, lasting, op.value);
                    self.registers.find(op.value).map(|reg| self.registers.release(reg));
                }
            }
        }
        self.make_way(policy, plan, lasting);
        for reg in members(class, plan.filled) {
            let source = self.readers[usize::from(reg.number())];
            self.transfer(source.value, source.place, reg.into());
            if lasting & reg.bit() != 0 && self.registers.find(source.value).is_none() {
                self.registers.occupy_with(source.value, reg, source.is_stored != 0);
            }
        }
        self.close_group(|| RegSet::from_mask(class, plan.read), 0);
    }

    /// Makes sure that a use can read `value` from memory.
    fn put_in_memory(&mut self, value: Val) {
        let info = self.registers.values[value];
        if info.is_constant() {
            self.transfer(value, info.place, Place::MEMORY);
            self.reserve_slot(value);
            self.group.is_tangled = true;
        } else if let Some(reg) = info.place.reg() {
            let resident = self.registers.holder(reg);
            self.store(resident);
            self.registers.occupy(resident.with_stored(true));
        }
    }

    /// Moves or stores the values whose registers get overwritten, unless a `lasting` copy has them.
    #[inline(always)]
    fn make_way(&mut self, policy: &impl Policy, plan: &Plan, lasting: Mask) {
        let class = plan.class;
        let mut displaced = (plan.filled | plan.written) & self.registers.occupied.mask(class);
        while displaced != 0 {
            let safe = self.vacant(class) & !(plan.early | plan.late);
            let mut from = Reg::lowest(class, displaced);
            if safe != 0 && displaced != from.bit() {
                from = policy.most_needed(self, class, displaced);
            }
            displaced &= !from.bit();
            let resident = self.registers.release(from);
            if self.copies(class, lasting, resident.value()) != 0 {
                continue;
            }
            match policy.refuge(self, resident.value(), class, safe) {
                Some(to) => {
                    self.transfer(resident.value(), from.into(), to.into());
                    self.registers.occupy(resident.moved_to(to));
                }
                None => self.store(resident),
            }
        }
    }

    #[inline(always)]
    fn results(&mut self, policy: &mut impl Policy, plan: &Plan, inst: Inst) {
        for id in plan.ops.iter() {
            let mut def = self.program.ops[id];
            if !def.is(DEF) || !plan.covers(&def) {
                continue;
            }
            if def.turn == Turn::REUSE {
                def.place = self.program.ops[plan.ops][usize::from(def.place.0)].place;
                self.program.ops[id] = def;
            }
            match def.place.reg() {
                Some(reg) => self.result(policy, &def, reg, inst, plan.ops),
                // Its slot is written while the uses may still be read from theirs.
                None => self.define(&def, plan.ops.start(), inst),
            }
        }
    }

    /// Records that `def`, among the `ops` of `inst`, puts its value in `reg`.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn result(
        &mut self,
        policy: &mut impl Policy,
        def: &Op,
        reg: Reg,
        inst: Inst,
        ops: Span<OpId>,
    ) {
        self.define(def, ops.end(), Inst::new(inst.number() + 1));
        self.outcome.written.insert(reg);
        if !def.is(LAST) {
            self.registers.occupy_with(def.value, reg, false);
        }
        policy.defined(def);
    }
}
