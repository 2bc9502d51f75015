//! Translates results between core and regalloc2.

use regalloc2::{self as ra, PReg, ProgPoint, SpillSlot};
use regtint::function::{
    Allocation, Assignment, Class, Edit, Inst, Location, Machine, Reg, Site, Slot,
};

use crate::operand::{class, reg};

/// How regalloc2's client names the slots of each class.
#[derive(Clone, Copy)]
pub(crate) struct Naming {
    /// What is added to the first unit of a slot to name it.
    offsets: [u32; 3],
}

impl Naming {
    pub(crate) fn new(function: &impl ra::Function, machine: &Machine<'_>) -> Self {
        let by_last = function.multi_spillslot_named_by_last_slot();
        Self {
            offsets: Class::ALL.map(|class| if by_last { machine.slot_size(class) - 1 } else { 0 }),
        }
    }

    #[inline(always)]
    pub(crate) fn export(self, location: Location, class: Class) -> ra::Allocation {
        match location {
            Location::Reg(reg) => ra::Allocation::reg(PReg::from_index(reg.index())),
            Location::Slot(slot) => {
                let name = slot.number() + self.offsets[class.index()];
                ra::Allocation::stack(SpillSlot::new(name as usize))
            }
            Location::Home(_) => ra::Allocation::none(),
        }
    }

    fn import(self, allocation: ra::Allocation, class: Class) -> Option<Location> {
        let slot =
            |slot: SpillSlot| (slot.index() as u32).wrapping_sub(self.offsets[class.index()]);
        let in_frame = allocation.as_stack().map(|name| Location::Slot(Slot::new(slot(name))));
        allocation.as_reg().map(|preg| Location::Reg(reg(preg))).or(in_frame)
    }
}

fn operand_class(function: &impl ra::Function, inst: ra::Inst, index: usize) -> Class {
    let operand = function.inst_operands(inst).get(index);
    operand.map_or(Class::Int, |operand| class(operand.class()))
}

/// Gives each operand of `function` its place in `output`.
#[inline]
pub(crate) fn lay_out(function: &impl ra::Function, output: &mut ra::Output) {
    let mut end = 0;
    output.inst_alloc_offsets.clear();
    output.inst_alloc_offsets.extend((0..function.num_insts()).map(|inst| {
        let start = end;
        end += function.inst_operands(ra::Inst::new(inst)).len();
        start as u32
    }));
    output.allocs.resize(end, ra::Allocation::none());
}

/// Writes `allocation` over `output`, which is laid out. That leaves the debug locations.
#[inline(never)]
pub(crate) fn export(allocation: &Allocation<'_>, naming: Naming, output: &mut ra::Output) {
    output.num_spillslots = allocation.frame_size() as usize;
    for (first, locations) in allocation.blocks() {
        let places = &mut output.allocs[output.inst_alloc_offsets[first.index()] as usize..];
        for (place, (class, location)) in places.iter_mut().zip(locations) {
            *place = naming.export(location, class);
        }
    }
    output.edits.clear();
    allocation.edits_in_order().for_each(|(inst, edit)| {
        let reg = |reg: Reg| ra::Allocation::reg(PReg::from_index(reg.index()));
        let slot = |slot, of: Reg| naming.export(Location::Slot(slot), of.class());
        let (from, to) = match edit {
            Edit::Move { from, to } => (reg(from), reg(to)),
            Edit::Store { from, to } => (reg(from), slot(to, from)),
            Edit::Load { from, to } => (slot(from, to), reg(to)),
            // The source has neither homes nor recomputable values.
            Edit::LoadHome { .. } | Edit::Recompute { .. } => return,
        };
        output
            .edits
            .push((ProgPoint::before(ra::Inst(inst.number())), ra::Edit::Move { from, to }));
    });
}

/// A [`regalloc2::Output`], from any allocator, as an [`Assignment`] for core to check or weigh.
pub struct Imported<'a, F> {
    function: &'a F,
    output: &'a ra::Output,
    naming: Naming,
}

impl<'a, F: ra::Function> Imported<'a, F> {
    /// Wraps the `output` for `function` on `machine`.
    pub fn new(function: &'a F, machine: &Machine<'_>, output: &'a ra::Output) -> Self {
        Self { function, output, naming: Naming::new(function, machine) }
    }

    fn edit(&self, &ra::Edit::Move { from, to }: &ra::Edit) -> Option<Edit> {
        let class = reg(from.as_reg().or(to.as_reg())?).class();
        Some(match (self.naming.import(from, class)?, self.naming.import(to, class)?) {
            (Location::Reg(from), Location::Reg(to)) => Edit::Move { from, to },
            (Location::Reg(from), Location::Slot(to)) => Edit::Store { from, to },
            (Location::Slot(from), Location::Reg(to)) => Edit::Load { from, to },
            _ => return None,
        })
    }
}

impl<F: ra::Function> Assignment for Imported<'_, F> {
    fn frame_size(&self) -> u32 {
        self.output.num_spillslots as u32
    }

    fn locations(&self, inst: Inst) -> impl Iterator<Item = Location> {
        let inst = ra::Inst(inst.number());
        self.output.inst_allocs(inst).iter().enumerate().map_while(move |(index, &allocation)| {
            self.naming.import(allocation, operand_class(self.function, inst, index))
        })
    }

    /// An edit after an instruction counts as one before the next.
    fn edits(&self, site: Site) -> impl Iterator<Item = Edit> {
        let edits = &self.output.edits;
        let range = if let Site::Before(inst) = site {
            let point = ProgPoint::before(ra::Inst(inst.number())).to_index();
            let start = edits.partition_point(|(at, _)| at.to_index() + 1 < point);
            start..edits.partition_point(|(at, _)| at.to_index() <= point)
        } else {
            0..0
        };
        edits[range].iter().filter_map(|(_, edit)| self.edit(edit))
    }
}
