//! Runs a block or an edge on symbols.

use super::rules::Rules;
use super::symbol::Symbol;
use super::trie::Root;
use super::{Demand, Demands, Violation};
use crate::function::cfg::Rank;
use crate::function::model::copy_ends;
use crate::function::{
    Assignment, Block, Class, Constraint, Edit, Error, Form, Function, Inst, Location, Machine,
    Operand, Position, Role, Site, Slot, Value,
};

pub(super) struct Summarizer<'a, 'd, F, A> {
    rules: Rules<'a, F, A>,
    demands: &'a mut Demands<'d>,
    /// The summary so far.
    state: Root,
    /// No block before this can follow the code that is being summarized.
    pub(super) earliest: Rank,
}

impl<'a, 'd, F: Function, A: Assignment> Summarizer<'a, 'd, F, A> {
    pub(super) fn new(
        function: &'a F,
        machine: &'a Machine<'a>,
        assignment: &'a A,
        demands: &'a mut Demands<'d>,
    ) -> Self {
        let rules = Rules { function, machine, assignment };
        Self { rules, demands, state: Root::NONE, earliest: Rank(0) }
    }

    /// Summarizes what happens before the entry block.
    pub(super) fn entry(&mut self) -> Result<Root, Violation> {
        for (value, home) in self.rules.function.homes() {
            self.assign(Symbol::value(value), Symbol::location(Location::Home(home), 0))?;
        }
        self.edits(Site::Entry)?;
        Ok(self.finish())
    }

    pub(super) fn block(&mut self, block: Block) -> Result<Root, Violation> {
        let insts = self.rules.function.insts(block);
        if insts.is_empty() || insts.end > self.rules.function.inst_count() {
            return Err(Error::BadBlock(block).into());
        }
        for inst in insts.map(Inst::new) {
            self.edits(Site::Before(inst))?;
            let function = self.rules.function;
            if self.rules.assignment.vanished(inst) {
                if !function.is_copy(inst) {
                    return Err(Violation::OperandCount(inst));
                }
                let (to, from) = copy_ends(function, inst)?;
                self.assign(Symbol::value(to), self.meaning(Symbol::value(from)))?;
            } else {
                self.inst(block, inst)?;
            }
        }
        Ok(self.finish())
    }

    /// Summarizes the edge from `from` to its successor with this `index`.
    pub(super) fn edge(&mut self, from: Block, index: u32, to: Block) -> Result<Root, Violation> {
        let mut args = self.rules.function.args(from, index as usize);
        for param in self.rules.function.params(to) {
            let arg = args.next().ok_or(Error::ArgumentMismatch(from, to))?;
            self.assign(Symbol::value(param), Symbol::value(arg))?;
        }
        self.edits(Site::Edge(from, index))?;
        Ok(self.finish())
    }

    fn finish(&mut self) -> Root {
        core::mem::replace(&mut self.state, Root::NONE)
    }

    fn edits(&mut self, site: Site) -> Result<(), Violation> {
        let has_site = matches!(site, Site::Before(_)) || self.rules.function.form() != Form::Ssa;
        for edit in self.rules.assignment.edits(site) {
            if !has_site || !self.rules.is_valid(edit) {
                return Err(Violation::BadEdit(site, edit));
            }
            let contents = match edit {
                Edit::Recompute { value, .. } => Symbol::constant(value),
                _ => edit.source().map_or(Symbol::GARBAGE, |from| self.load(from, edit.class())),
            };
            self.store(edit.target(), edit.class(), contents)?;
        }
        Ok(())
    }

    /// Runs `inst` moment by moment. Whatever is wrongly shared gets overwritten in time to show.
    fn inst(&mut self, block: Block, inst: Inst) -> Result<(), Violation> {
        self.rules.operands(inst)?;
        let is_early = |def: Operand| {
            def.role() == Role::EarlyDef && !matches!(def.constraint(), Constraint::Reuse(_))
        };
        self.write_defs(inst, is_early)?;
        self.read_uses(block, inst, |role| !role.is_def())?;
        self.write_defs(inst, |def| !is_early(def))?;
        for reg in (self.rules.function.clobbers(inst) & self.rules.machine.allocatable()).iter() {
            self.store(Location::Reg(reg), reg.class(), Symbol::GARBAGE)?;
        }
        self.read_uses(block, inst, |role| role == Role::LateUse)?;
        for (index, def, location) in self.rules.placed(inst) {
            if let Some(value) = def.value().filter(|_| def.role().is_def()) {
                let result = self.result(inst, index, value)?;
                if self.load(location, value.class()) != result {
                    return Err(Violation::Collision(inst, index));
                }
                self.assign(Symbol::value(value), result)?;
            }
        }
        Ok(())
    }

    fn write_defs(&mut self, inst: Inst, is_due: impl Fn(Operand) -> bool) -> Result<(), Error> {
        for (index, def, location) in self.rules.placed(inst) {
            if let Some(value) = def.value().filter(|_| def.role().is_def() && is_due(def)) {
                self.store(location, value.class(), self.result(inst, index, value)?)?;
            }
        }
        Ok(())
    }

    fn read_uses(
        &mut self,
        block: Block,
        inst: Inst,
        is_due: impl Fn(Role) -> bool,
    ) -> Result<(), Violation> {
        for (operand, read, location) in self.rules.placed(inst) {
            if let Some(value) = read.value().filter(|_| is_due(read.role())) {
                let wanted = self.meaning(Symbol::value(value));
                let found = self.load(location, value.class());
                self.demands.make(Demand { block, wanted, found, inst, operand })?;
            }
        }
        Ok(())
    }

    /// What the def of `value` with this `index` makes.
    fn result(&self, inst: Inst, index: u16, value: Value) -> Result<Symbol, Error> {
        if value.number() >= self.rules.function.value_count() {
            Err(Error::BadValue(value, Position::Inst(inst)))
        } else if self.rules.function.is_recomputable(value) {
            Ok(Symbol::constant(value))
        } else {
            Ok(Symbol::result(inst.number(), index))
        }
    }

    fn load(&self, location: Location, class: Class) -> Symbol {
        self.meaning(Symbol::location(location, self.rules.machine.slot_size(class)))
    }

    fn store(&mut self, location: Location, class: Class, contents: Symbol) -> Result<(), Error> {
        let size = self.rules.machine.slot_size(class);
        if let Location::Slot(slot) = location {
            let sizes = Class::ALL.map(|other| self.rules.machine.slot_size(other));
            // Slots are aligned, so those of another size lie within this one, or around it.
            for other in sizes.into_iter().filter(|&other| other != size) {
                let covered = slot.number() & !(other - 1)..slot.number() + size;
                for offset in covered.step_by(other as usize) {
                    let spoilt = Symbol::location(Location::Slot(Slot::new(offset)), other);
                    self.assign(spoilt, Symbol::GARBAGE)?;
                }
            }
        }
        self.assign(Symbol::location(location, size), contents)
    }

    fn meaning(&self, name: Symbol) -> Symbol {
        self.demands.tries.meaning(self.state, name)
    }

    fn assign(&mut self, name: Symbol, meaning: Symbol) -> Result<(), Error> {
        let Demands { tries, assigned, .. } = self.demands;
        if self.rules.function.form() == Form::Lenient && name.as_value().is_some() {
            tries.insert(assigned, [name, Symbol::NONE], self.earliest.0.into())?;
        }
        tries.assign(&mut self.state, name, meaning)
    }
}
