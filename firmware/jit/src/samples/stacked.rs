//! What a JIT does without a register allocator.

use regtint::function::{
    Assignment, Constraint, Edit, Function, Inst, Location, Operand, Reg, Site, Slot, Value,
};

use crate::Ir;

/// Keeps each variable in a slot of its own. An instruction loads its uses into the first
/// registers, and its result is stored before the next one. Constants are made where they are used.
pub struct Stacked<'a>(pub &'a Ir);

impl Stacked<'_> {
    /// The only callee-saved register that it writes.
    pub const SPARE: Reg = Reg::int(4);

    /// The uses or else the defs of `inst`, each with its register.
    fn placed(&self, inst: Inst, defs: bool) -> impl Iterator<Item = (Value, Reg)> {
        let pairs = self.0.operands(inst).zip(self.registers(inst));
        pairs
            .filter(move |(operand, _)| operand.role().is_def() == defs)
            .filter_map(|(it, reg)| Some((it.value()?, reg)))
    }

    fn registers(&self, inst: Inst) -> impl Iterator<Item = Reg> {
        self.0.operands(inst).scan(0, |uses, operand: Operand| {
            *uses += u8::from(!operand.role().is_def());
            Some(match operand.constraint() {
                Constraint::Fixed(reg) => reg,
                _ => Reg::int(uses.saturating_sub(1)),
            })
        })
    }
}

impl Assignment for Stacked<'_> {
    fn frame_size(&self) -> u32 {
        self.0.first_constant.into()
    }

    fn locations(&self, inst: Inst) -> impl Iterator<Item = Location> {
        self.registers(inst).map(Location::Reg)
    }

    fn edits(&self, site: Site) -> impl Iterator<Item = Edit> {
        let slot = |value: Value| Slot::new(value.number());
        let inst = if let Site::Before(inst) = site { Some(inst) } else { None };
        // The instruction before a block is a branch, which defines nothing.
        let previous = inst.and_then(|inst| inst.number().checked_sub(1)).map(Inst::new);
        let results = previous.into_iter().flat_map(|inst| self.placed(inst, true));
        let stores = results.filter(|&(value, _)| !self.0.is_recomputable(value));
        let loads =
            inst.into_iter().flat_map(|inst| self.placed(inst, false)).map(move |(value, to)| {
                if self.0.is_recomputable(value) {
                    Edit::Recompute { value, to }
                } else {
                    Edit::Load { from: slot(value), to }
                }
            });
        // Homes are copied through a register that brings no argument.
        let homes =
            self.0.homes().filter(move |_| site == Site::Entry).flat_map(move |(value, from)| {
                [
                    Edit::LoadHome { from, to: Self::SPARE },
                    Edit::Store { from: Self::SPARE, to: slot(value) },
                ]
            });
        homes
            .chain(stores.map(move |(value, from)| Edit::Store { from, to: slot(value) }))
            .chain(loads)
    }
}
