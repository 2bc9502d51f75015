//! Finds the locals that may be read before they are assigned, and makes those begin as 0.

use crate::vapor::{BlockId, Function, Inst, Value, Var};

#[derive(Clone, Default)]
struct Local {
    /// Whether it is assigned on every path here.
    is_assigned: bool,
    /// Where the outermost statement begins that first mentions it. No loop leads back there.
    first: Option<BlockId>,
    needs_zero: bool,
}

pub(super) struct Locals {
    all: Vec<Local>,
    /// The assigned ones, in the order in which they became so.
    trail: Vec<usize>,
    /// Where the current outermost statement begins.
    pub(super) outermost: BlockId,
}

impl Locals {
    /// So many variables, of which the first are `parameters`.
    pub(super) fn new(count: usize, parameters: usize) -> Self {
        let all =
            (0..count).map(|index| Local { is_assigned: index < parameters, ..Local::default() });
        Self { all: all.collect(), trail: Vec::new(), outermost: BlockId(0) }
    }

    fn mention(&mut self, index: usize) -> Var {
        self.all[index].first.get_or_insert(self.outermost);
        Var(index as u32)
    }

    pub(super) fn read(&mut self, index: usize) -> Var {
        self.all[index].needs_zero |= !self.all[index].is_assigned;
        self.mention(index)
    }

    pub(super) fn write(&mut self, index: usize) -> Var {
        if !std::mem::replace(&mut self.all[index].is_assigned, true) {
            self.trail.push(index);
        }
        self.mention(index)
    }

    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Forgets the first assignments since `mark`, and returns their variables.
    pub(super) fn undo(&mut self, mark: usize) -> Vec<usize> {
        self.trail.drain(mark..).inspect(|&index| self.all[index].is_assigned = false).collect()
    }

    pub(super) fn clear_unassigned(self, function: &mut Function) {
        let mut zeros = vec![Vec::new(); function.blocks.len()];
        for (var, local) in (0..).map(Var).zip(self.all).filter(|(_, local)| local.needs_zero) {
            zeros[local.first.map_or(0, |block| block.0 as usize)]
                .push(Inst::Copy(var, Value::Int(0)));
        }
        function
            .blocks
            .iter_mut()
            .zip(zeros)
            .for_each(|(block, zeros)| _ = block.insts.splice(..0, zeros));
    }
}
