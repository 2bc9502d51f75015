//! What can be said of one location or edit without following any value.

use super::Violation;
use crate::function::{
    Assignment, Class, Constraint, Edit, Error, Function, Inst, Location, Machine, Operand, Role,
};

pub(super) struct Rules<'a, F, A> {
    pub(super) function: &'a F,
    pub(super) machine: &'a Machine<'a>,
    pub(super) assignment: &'a A,
}

impl<'a, F: Function, A: Assignment> Rules<'a, F, A> {
    /// The operands of `inst` with their indices and locations.
    pub(super) fn placed(
        &self,
        inst: Inst,
    ) -> impl Iterator<Item = (u16, Operand, Location)> + use<'a, F, A> {
        let pairs = self.function.operands(inst).zip(self.assignment.locations(inst));
        (0..=u16::MAX).zip(pairs).map(|(index, (operand, location))| (index, operand, location))
    }

    /// Checks that each operand of `inst` has a location that its constraint allows.
    pub(super) fn operands(&self, inst: Inst) -> Result<(), Violation> {
        let count = self.function.operands(inst).count();
        if count > u16::MAX.into() {
            return Err(Error::TooLarge.into());
        } else if count != self.assignment.locations(inst).count() {
            return Err(Violation::OperandCount(inst));
        }
        for (index, operand, location) in self.placed(inst) {
            let writes_home = operand.role().is_def() && matches!(location, Location::Home(_));
            if operand.value().is_some_and(|v| writes_home || !self.exists(location, v.class())) {
                return Err(Violation::BadLocation(inst, index, location));
            } else if !self.allows(inst, operand.constraint(), location) {
                return Err(Violation::Constraint(inst, index, location));
            } else if self.takes_shared_input(inst, operand, location) {
                return Err(Violation::Collision(inst, index));
            }
        }
        Ok(())
    }

    fn allows(&self, inst: Inst, constraint: Constraint, location: Location) -> bool {
        let reg = location.reg();
        match constraint {
            Constraint::Any => true,
            Constraint::Reg => reg.is_some(),
            Constraint::Stack => reg.is_none(),
            Constraint::Fixed(only) | Constraint::Reserved(only) => reg == Some(only),
            Constraint::Limit(limit) => reg.is_some_and(|reg| reg.number() < limit),
            Constraint::Reuse(input) => {
                reg.is_some() && self.assignment.locations(inst).nth(input.into()) == Some(location)
            }
        }
    }

    /// Whether `def` overwrites its input from the start, while another use reads it there.
    fn takes_shared_input(&self, inst: Inst, def: Operand, location: Location) -> bool {
        let (Role::EarlyDef, Constraint::Reuse(input)) = (def.role(), def.constraint()) else {
            return false;
        };
        self.placed(inst).any(|(index, other, place)| {
            index != input.into() && !other.role().is_def() && place == location
        })
    }

    /// Whether a value of `class` can be in `location`.
    fn exists(&self, location: Location, class: Class) -> bool {
        let size = self.machine.slot_size(class);
        match location {
            Location::Reg(reg) => reg.class() == class && self.machine.allocatable().contains(reg),
            Location::Slot(slot) => {
                let left = self.assignment.frame_size().saturating_sub(slot.number());
                slot.number() % size == 0 && left >= size
            }
            Location::Home(_) => true,
        }
    }

    pub(super) fn is_valid(&self, edit: Edit) -> bool {
        let can_be_made = match edit {
            Edit::Recompute { value, to } => {
                let exists = value.number() < self.function.value_count();
                exists && value.class() == to.class() && self.function.is_recomputable(value)
            }
            _ => true,
        };
        let mut ends = edit.source().into_iter().chain([edit.target()]);
        can_be_made && ends.all(|end| self.exists(end, edit.class()))
    }
}
