//! Random constraints that can be met: each operand first gets a register, and then a constraint
//! that allows it. Two uses of one value may get the same.

use fastrand::Rng;
use regtint::function::{Constraint, Operand, Reg, RegSet, Role, Value};
use regtint_formats::function::Instruction;

/// An instruction so far.
pub(super) struct Claims {
    allocatable: RegSet,
    /// The percentage of operands with a constraint.
    oddness: u8,
    early: RegSet,
    late: RegSet,
    /// The registers of uses that a def reuses.
    reused: RegSet,
    /// Each with the register that shows it to be possible.
    operands: Vec<(Operand, Option<Reg>)>,
}

impl Claims {
    pub(super) fn new(allocatable: RegSet, oddness: u8) -> Self {
        Self {
            allocatable,
            oddness,
            early: RegSet::EMPTY,
            late: RegSet::EMPTY,
            reused: RegSet::EMPTY,
            operands: Vec::new(),
        }
    }

    fn is_odd(&self, rng: &mut Rng, rarity: u32) -> bool {
        rng.u32(..100 * rarity) < self.oddness.into()
    }

    pub(super) fn read(&mut self, rng: &mut Rng, value: Value) {
        let reserved = Reg::new(value.class(), rng.u8(..Reg::PER_CLASS - 1));
        if self.is_odd(rng, 10) && !self.allocatable.contains(reserved) {
            self.operands.push((Operand::reserved(reserved), None));
        } else {
            let role = if self.is_odd(rng, 3) { Role::LateUse } else { Role::Use };
            self.add(rng, value, role);
            if self.is_odd(rng, 2) {
                self.add(rng, value, Role::LateUse);
            }
        }
    }

    /// Adds a def, and tells whether there was room for it.
    pub(super) fn write(&mut self, rng: &mut Rng, value: Value) -> bool {
        let role = if self.is_odd(rng, 3) { Role::EarlyDef } else { Role::Def };
        let inputs = (0..).zip(&self.operands).filter_map(|(index, &(input, reg))| {
            let is_free = |reg: &Reg| reg.class() == value.class() && !self.late.contains(*reg);
            Some((index, reg.filter(is_free).filter(|_| input.role() == Role::Use)?))
        });
        match rng.choice(inputs.collect::<Vec<_>>()).filter(|_| rng.u8(..3) == 0) {
            Some((index, reg)) => {
                // An early def would overwrite what another use reads there.
                let role = if self.readers(reg).count() > 1 { Role::Def } else { role };
                self.late.insert(reg);
                self.reused.insert(reg);
                self.operands.push((Operand::new(value, role, Constraint::Reuse(index)), None));
                true
            }
            None => self.add(rng, value, role),
        }
    }

    /// The uses that have `reg`.
    fn readers(&self, reg: Reg) -> impl Iterator<Item = Operand> {
        let holders = self.operands.iter().filter(move |&&(_, held)| held == Some(reg));
        holders.map(|&(operand, _)| operand).filter(|operand| !operand.role().is_def())
    }

    /// The registers in which `value` is read already, and can be read in this `role` too.
    fn sharable(&self, value: Value, role: Role) -> RegSet {
        let suits = |&reg: &Reg| {
            let is_kept = !self.late.contains(reg)
                || self.readers(reg).any(|reader| reader.role() == Role::LateUse);
            self.readers(reg).any(|reader| reader.value() == Some(value))
                && (role == Role::Use || role == Role::LateUse && is_kept)
        };
        self.early.minus(self.reused).iter().filter(suits).collect()
    }

    fn add(&mut self, rng: &mut Rng, value: Value, role: Role) -> bool {
        let when = |applies: bool, set| if applies { set } else { RegSet::EMPTY };
        let (is_early, is_late) = (role != Role::Def, role != Role::Use);
        let free = self.allocatable.minus(when(is_early, self.early) | when(is_late, self.late));
        let shared = self.sharable(value, role);
        let free = if !shared.is_empty() && rng.bool() { shared } else { free };
        let reg =
            rng.choice(free.iter().filter(|reg| reg.class() == value.class()).collect::<Vec<_>>());
        let constraint = match (reg, self.is_odd(rng, 1).then(|| rng.u8(..8))) {
            (Some(_), None) => Constraint::Reg,
            (None, None) => return false,
            (Some(reg), Some(0..4)) => Constraint::Fixed(reg),
            (Some(reg), Some(4)) => Constraint::Limit((reg.number() + 1).next_power_of_two()),
            (_, Some(5)) => Constraint::Stack,
            _ => Constraint::Any,
        };
        let reg = reg.filter(|_| constraint != Constraint::Stack);
        let claimed: RegSet = reg.into_iter().collect();
        self.early = self.early | when(is_early, claimed);
        self.late = self.late | when(is_late, claimed);
        self.operands.push((Operand::new(value, role, constraint), reg));
        true
    }

    pub(super) fn finish(self, rng: &mut Rng) -> Instruction {
        let share = if self.is_odd(rng, 2) { rng.u8(1..=4) } else { 0 };
        let clobbers =
            self.allocatable.minus(self.late).iter().filter(|_| rng.u8(..4) < share).collect();
        let mut order: Vec<usize> = (0..self.operands.len()).collect();
        rng.shuffle(&mut order);
        let moved =
            |index: u8| order.iter().position(|&old| old == usize::from(index)).unwrap_or(0) as u8;
        let operands = order.iter().map(|&old| self.operands[old].0).map(|operand| {
            match operand.constraint() {
                Constraint::Reuse(input) => operand.with(Constraint::Reuse(moved(input))),
                _ => operand,
            }
        });
        Instruction { operands: operands.collect(), clobbers, is_copy: false }
    }
}
