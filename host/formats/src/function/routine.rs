//! A function and a machine on the heap, open to change.

use std::collections::BTreeSet;
use std::ops::Range;

use regtint::function::cfg::Cfg;
use regtint::function::{
    Block, Class, Form, Function, Home, Inst, Machine, Operand, RegSet, Value, loop_weight,
};

/// The owned form of a [`Machine`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// The groups of registers, in the order in which they are handed out.
    pub order: Vec<RegSet>,
    /// The registers that calls preserve.
    pub callee_saved: RegSet,
    /// The size of a stack slot for each class.
    pub slot_sizes: [u32; 3],
}

impl Default for Target {
    fn default() -> Self {
        Self::from(&Machine::new(&[]))
    }
}

impl From<&Machine<'_>> for Target {
    fn from(machine: &Machine<'_>) -> Self {
        let slot_sizes = Class::ALL.map(|class| machine.slot_size(class));
        Self { order: machine.order().to_vec(), callee_saved: machine.callee_saved(), slot_sizes }
    }
}

impl Target {
    /// The machine to allocate for.
    pub fn machine(&self) -> Machine<'_> {
        let machine = Machine::new(&self.order).with_callee_saved(self.callee_saved);
        let sizes = Class::ALL.into_iter().zip(self.slot_sizes);
        sizes.fold(machine, |machine, (class, size)| machine.with_slot_size(class, size))
    }
}

/// An instruction of a [`Routine`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Instruction {
    /// What it reads and writes.
    pub operands: Vec<Operand>,
    /// The registers that it destroys.
    pub clobbers: RegSet,
    /// Whether it only copies its use to its def.
    pub is_copy: bool,
}

/// A block of a [`Routine`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BasicBlock {
    /// The values that it receives.
    pub params: Vec<Value>,
    /// The numbers of its instructions.
    pub insts: Range<u32>,
    /// Its successors, each with the arguments for it.
    pub edges: Vec<(Block, Vec<Value>)>,
    /// How often it runs, if that is not left to its loop depth.
    pub weight: Option<u32>,
}

/// The owned form of a [`Function`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Routine {
    /// The rules that it keeps.
    pub form: Form,
    /// The number of the block that runs first.
    pub entry: u32,
    /// Its blocks.
    pub blocks: Vec<BasicBlock>,
    /// Its instructions.
    pub insts: Vec<Instruction>,
    /// A bound on the numbers of its values.
    pub value_count: u32,
    /// The values that can be made again.
    pub recomputable: BTreeSet<Value>,
    /// The values that arrive in the caller's frame.
    pub homes: Vec<(Value, Home)>,
}

impl Routine {
    /// The reachable blocks, dominators first. A malformed function has none.
    pub fn order(&self) -> Vec<Block> {
        let edges = self.blocks.iter().map(|block| block.edges.len()).sum();
        let mut scratch = vec![0; Cfg::scratch_len(self.blocks.len(), edges)];
        Cfg::new(self, &mut scratch).map_or_default(|cfg| cfg.order().to_vec())
    }

    /// Every mention of a value, in no order.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let operands =
            self.insts.iter().flat_map(|inst| &inst.operands).filter_map(|it| it.value());
        let args = self.blocks.iter().flat_map(|block| &block.edges).flat_map(|(_, args)| args);
        let params = self.blocks.iter().flat_map(|block| &block.params);
        let homes = self.homes.iter().map(|(value, _)| value);
        operands.chain(args.chain(params).chain(homes).chain(&self.recomputable).copied())
    }
}

impl Function for Routine {
    fn block_count(&self) -> u32 {
        self.blocks.len() as u32
    }

    fn inst_count(&self) -> u32 {
        self.insts.len() as u32
    }

    fn value_count(&self) -> u32 {
        self.value_count
    }

    fn insts(&self, block: Block) -> Range<u32> {
        self.blocks[block.index()].insts.clone()
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.blocks[block.index()].edges.iter().map(|&(to, _)| to)
    }

    fn operands(&self, inst: Inst) -> impl Iterator<Item = Operand> {
        self.insts[inst.index()].operands.iter().copied()
    }

    fn clobbers(&self, inst: Inst) -> RegSet {
        self.insts[inst.index()].clobbers
    }

    fn entry(&self) -> Block {
        Block::new(self.entry)
    }

    fn params(&self, block: Block) -> impl Iterator<Item = Value> {
        self.blocks[block.index()].params.iter().copied()
    }

    fn args(&self, block: Block, successor: usize) -> impl Iterator<Item = Value> {
        self.blocks[block.index()].edges[successor].1.iter().copied()
    }

    fn weight(&self, block: Block, depth: u32) -> u32 {
        self.blocks[block.index()].weight.unwrap_or(loop_weight(depth))
    }

    fn form(&self) -> Form {
        self.form
    }

    fn is_copy(&self, inst: Inst) -> bool {
        self.insts[inst.index()].is_copy
    }

    fn is_recomputable(&self, value: Value) -> bool {
        self.recomputable.contains(&value)
    }

    fn homes(&self) -> impl Iterator<Item = (Value, Home)> {
        self.homes.iter().copied()
    }
}
