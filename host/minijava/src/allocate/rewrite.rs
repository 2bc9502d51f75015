//! Writes a function in Vapor-M, as core has allocated it.

use regtint::function::{self as core, Assignment, Class, Edit, Reg, Site};
use regtint_formats::function::Placement;
use regtint_machine::{Register, Registers};

use super::describe::{Description, Step};
use crate::vapor::{
    ARGUMENTS, Area, Block, BlockId, CALLEE_SAVED, Exit, Function, Inst, Memory, Value, Var,
};

/// With `saves`, it gives the callee-saved registers back. They are kept in `local`, after the slots.
pub(super) fn rewrite(
    original: &Function,
    description: &Description,
    placement: &Placement,
    saves: bool,
) -> Function {
    let saved =
        Registers(if saves { placement.written.mask(Class::Int) as u32 } else { 0 }) & CALLEE_SAVED;
    let keeps = saved
        .iter()
        .map(Var::from)
        .zip((placement.frame_size..).map(|at| Memory::Stack(Area::Local, at)));
    let inputs = original.params.len().saturating_sub(ARGUMENTS.iter().count()) as u32;
    let frame = [inputs, description.outputs, placement.frame_size + saved.0.count_ones()];
    let mut function = Function { frame, ..Function::new(original.symbol) };
    let rewriter = Rewriter { description, placement };
    for (index, block) in description.routine.blocks.iter().enumerate() {
        let symbol = index.checked_sub(1).and_then(|own| original.blocks[own].symbol);
        let mut block = Block { symbol, ..rewriter.block(block.insts.clone()) };
        if let Exit::Return(_) = block.exit {
            block.insts.extend(keeps.clone().map(|(register, place)| Inst::Load(register, place)));
        }
        function.blocks.push(block);
    }
    let prologue = keeps.map(|(register, place)| Inst::Store(place, Value::Var(register)));
    function.blocks[0].insts.splice(..0, prologue.chain(rewriter.edits(Site::Entry)));
    rewriter.split_edges(&mut function);
    function
}

fn var(reg: Reg) -> Var {
    Register::new(reg.number()).into()
}

struct Rewriter<'a> {
    description: &'a Description,
    placement: &'a Placement,
}

impl Rewriter<'_> {
    fn edits(&self, site: Site) -> impl Iterator<Item = Inst> {
        self.placement.edits(site).map(|edit| match edit {
            Edit::Move { from, to } => Inst::Copy(var(to), Value::Var(var(from))),
            Edit::Store { from, to } => {
                Inst::Store(Memory::Stack(Area::Local, to.number()), Value::Var(var(from)))
            }
            Edit::Load { from, to } => {
                Inst::Load(var(to), Memory::Stack(Area::Local, from.number()))
            }
            Edit::LoadHome { from, to } => {
                Inst::Load(var(to), Memory::Stack(Area::In, from.number()))
            }
            Edit::Recompute { value, to } => {
                Inst::Copy(var(to), self.description.constants[&value])
            }
        })
    }

    fn block(&self, insts: std::ops::Range<u32>) -> Block {
        // A block that cannot be reached stays as this.
        let mut block =
            Block { symbol: None, insts: Vec::new(), exit: Exit::Error("unreachable".into()) };
        for id in insts.map(core::Inst::new) {
            block.insts.extend(self.edits(Site::Before(id)));
            let mut registers =
                self.placement.locations(id).filter_map(core::Location::reg).map(var);
            match self.description.steps[id.index()].clone() {
                _ if self.placement.vanished(id) => {}
                Step::Arguments => {}
                Step::Receive(from) => {
                    block.insts.extend(registers.map(|to| Inst::Copy(to, Value::Var(from.into()))));
                }
                Step::Send(to, value) => block
                    .insts
                    .push(Inst::Copy(to.into(), registers.next().map_or(value, Value::Var))),
                Step::Inst(mut inst) => {
                    inst.results_mut()
                        .zip(&mut registers)
                        .for_each(|(to, register)| *to = register);
                    fill(inst.values_mut(), registers);
                    block.insts.push(if let Inst::Call(_, target, none) = inst {
                        Inst::Call(None, target, none)
                    } else {
                        inst
                    });
                }
                Step::Exit(exit) => {
                    block.exit = exit;
                    fill(block.exit.values_mut(), registers);
                    block.exit.targets_mut().for_each(|target| target.0 += 1);
                }
            }
        }
        block
    }

    /// Gives each edge with edits a block. That goes between its ends if they are neighbours, and
    /// otherwise last.
    fn split_edges(&self, function: &mut Function) {
        let (mut order, mut last) = (Vec::new(), Vec::new());
        for id in function.ids() {
            order.push(id);
            let mut exit = function[id].exit.clone();
            for (index, target) in (0..).zip(exit.targets_mut()) {
                let insts: Vec<_> = self.edits(Site::Edge(id.into(), index)).collect();
                if !insts.is_empty() {
                    let list = if *target == BlockId(id.0 + 1)
                        || matches!(function[id].exit, Exit::Goto(_))
                    {
                        &mut order
                    } else {
                        &mut last
                    };
                    *target = function.add_block(Exit::Goto(*target));
                    function[*target].insts = insts;
                    list.push(*target);
                }
            }
            function[id].exit = exit;
        }
        function.reorder(&[order, last].concat());
    }
}

/// Replaces the variables among `values` with `registers`.
fn fill<'a>(values: impl Iterator<Item = &'a mut Value>, registers: impl Iterator<Item = Var>) {
    values
        .filter(|value| value.var().is_some())
        .zip(registers)
        .for_each(|(value, register)| *value = Value::Var(register));
}
