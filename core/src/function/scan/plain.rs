//! Takes the registers across a plain instruction, as nine in ten are.
//!
//! Its operands accept any register, so they are served one by one, and any edits simply follow
//! each other.

use super::{Policy, Registers, Scan};
use crate::function::machine::Mask;
use crate::function::operand::flags::{DEF, LAST, REUSING};
use crate::function::program::{Op, OpId};
use crate::function::room::Span;
use crate::function::values::{Place, Val};
use crate::function::{Class, Error, Inst, Reg};

impl Scan<'_, '_> {
    #[inline(always)]
    pub(super) fn plain(
        &mut self,
        policy: &mut impl Policy,
        inst: Inst,
        ops: Span<OpId>,
    ) -> Result<(), Error> {
        self.now = ops.start();
        let (mut rest, mut def) = (ops, OpId::NEVER);
        while let Some(missing) = self.read_residents(rest, &mut def) {
            self.reload(policy, inst, missing).ok_or(Error::Unsatisfied(inst))?;
            rest = Span::new(missing, ops.end());
        }
        let Some(&op) = self.program.ops.as_slice().get(def.0 as usize) else { return Ok(()) };
        self.registers.values[op.value].next_use = op.next_use;
        let reg = if op.is(REUSING) {
            let input = OpId(ops.start().0 + u32::from(op.place.0));
            let free = self.program.ops[input]
                .place
                .reg()
                .filter(|&reg| !self.registers.occupied.contains(reg));
            free.or_else(|| self.lend_copy(policy, inst, op.value, input))
        } else {
            let class = op.class();
            let vacant = policy.pick(self, op.value, class, self.vacant(class));
            vacant.or_else(|| self.take(policy, inst, op.value, class, 0))
        };
        let Some(reg) = reg else { return Err(Error::Unsatisfied(inst)) };
        self.program.ops[def].place = reg.into();
        self.result(policy, &Op { place: reg.into(), ..op }, reg, inst, ops);
        Ok(())
    }

    /// Serves the uses among `ops` and notes the `def`, up to the first use that is in memory.
    #[inline(always)]
    fn read_residents(&mut self, ops: Span<OpId>, def: &mut OpId) -> Option<OpId> {
        let Registers { values, occupied, .. } = &mut self.registers;
        for (id, op) in (ops.start().0..).map(OpId).zip(&mut self.program.ops[ops]) {
            if op.is(DEF) {
                *def = id;
                continue;
            }
            let info = &mut values[op.value];
            let Some(reg) = info.place.reg() else { return Some(id) };
            (op.place, info.next_use) = (info.place, op.next_use);
            if op.is(LAST) {
                info.place = Place::MEMORY;
                occupied.remove(reg);
            }
        }
        None
    }

    /// The registers of `class` in which the uses before `end` are read.
    #[inline]
    fn read_before(&self, end: OpId, class: Class) -> Mask {
        let uses = self.program.ops[Span::new(self.now, end)].iter();
        let uses = uses.filter(|op| !op.is(DEF) && op.class == class as u8);
        uses.fold(0, |read, op| read | op.place.reg().map_or(0, Reg::bit))
    }

    /// Finds `value` a register that is not `locked`, and evicts its holder if it has one.
    #[inline(never)]
    fn take(
        &mut self,
        policy: &impl Policy,
        inst: Inst,
        value: Val,
        class: Class,
        locked: Mask,
    ) -> Option<Reg> {
        self.site = inst.into();
        let open = self.machine.allocatable.mask(class) & !locked;
        let vacant = policy.pick(self, value, class, self.vacant(class) & open);
        let reg =
            vacant.or_else(|| (open != 0).then(|| policy.victim(self, value, class, open)))?;
        if self.registers.occupied.contains(reg) {
            let victim = self.registers.release(reg);
            self.store(victim);
            self.close_sequence();
        }
        Some(reg)
    }

    /// Loads the value of the use `id`.
    #[inline(never)]
    fn reload(&mut self, policy: &impl Policy, inst: Inst, id: OpId) -> Option<Reg> {
        let op = self.program.ops[id];
        let reg =
            self.take(policy, inst, op.value, op.class(), self.read_before(id, op.class()))?;
        self.transfer(op.value, Place::MEMORY, reg.into());
        self.close_sequence();
        self.registers.occupy_with(op.value, reg, true);
        Some(reg)
    }

    /// Finds the register for a def of `value` that reuses `input`, whose own value lives on.
    #[inline(never)]
    fn lend_copy(
        &mut self,
        policy: &impl Policy,
        inst: Inst,
        value: Val,
        input: OpId,
    ) -> Option<Reg> {
        let op = self.program.ops[input];
        let others = self.read_before(self.program.steps[inst].ops().end(), op.class());
        let reg = self.take(policy, inst, value, op.class(), others & !op.place.reg()?.bit())?;
        if op.place != reg.into() {
            self.transfer(op.value, op.place, reg.into());
            self.close_sequence();
            self.program.ops[input].place = reg.into();
        }
        Some(reg)
    }
}
