//! Presents regalloc2's input to core.

use std::cell::Cell;
use std::hint::black_box;
use std::ops::Range;

use regalloc2::{self as ra, PRegSet};
use regtint::function::{
    Block, Class, Constraint, Function, Inst, Machine, Operand, RegSet, Value, loop_weight,
};

use crate::operand::{CLASSES, TABLE, Table, class, reg, value};

/// How much more often a block runs than a cold one, other things being equal.
const WARMTH: u32 = 16;

/// Two sets of clobbers, each in both forms.
pub(crate) type Conversions = [(PRegSet, RegSet); 2];

/// A [`regalloc2::Function`] as a [`Function`] of core, to check it, weigh it or print it.
pub struct Source<'a, F> {
    pub(crate) function: &'a F,
    table: &'static Table,
    has_cold_blocks: bool,
    /// The clobbers that were converted last. Calls have few kinds, which differ in few registers.
    clobbers: [Cell<(PRegSet, RegSet)>; 2],
}

impl<'a, F: ra::Function> Source<'a, F> {
    /// Wraps `function`.
    pub fn new(function: &'a F) -> Self {
        let mut blocks = (0..function.num_blocks()).map(ra::Block::new);
        let has_cold_blocks = blocks.any(|block| function.is_block_cold(block));
        Self { function, table: &TABLE, has_cold_blocks, clobbers: Default::default() }
    }

    /// Starts from the clobbers that another function's source converted last.
    pub(crate) fn remembering(self, clobbers: Conversions) -> Self {
        Self { clobbers: clobbers.map(Cell::new), ..self }
    }

    pub(crate) fn conversions(&self) -> Conversions {
        self.clobbers.each_ref().map(Cell::get)
    }

    #[inline(never)]
    fn convert(&self, clobbers: PRegSet) -> RegSet {
        let known = self.clobbers.iter().find(|known| known.get().0 == clobbers);
        known.map(|known| known.get().1).unwrap_or_else(|| {
            let (last, mut converted) = self.clobbers[0].get();
            (last & clobbers.invert()).into_iter().for_each(|preg| converted.remove(reg(preg)));
            (clobbers & last.invert()).into_iter().for_each(|preg| converted.insert(reg(preg)));
            self.clobbers[1].set(self.clobbers[0].replace((clobbers, converted)));
            converted
        })
    }

    /// The registers that survive the first call that spares any integer register. A function
    /// without calls gives no clue, but only needs to know what to avoid: the `unpreferred` ones.
    fn callee_saved(&self, allocatable: RegSet, mut unpreferred: RegSet) -> RegSet {
        let integers = |set: RegSet| (set & allocatable).mask(Class::Int).count_ones();
        for inst in (0..self.inst_count()).map(Inst::new) {
            let clobbers = self.clobbers(inst);
            if clobbers.is_empty() {
                continue;
            }
            let results = self.operands(inst).filter_map(|operand| match operand.constraint() {
                Constraint::Fixed(reg) if operand.role().is_def() => Some(reg),
                _ => None,
            });
            let destroyed = clobbers | results.collect();
            if integers(destroyed) == integers(allocatable) {
                unpreferred = RegSet::EMPTY;
            } else if 3 * integers(destroyed) >= integers(allocatable) {
                return allocatable.minus(destroyed);
            }
        }
        unpreferred
    }

    /// The machine with these `registers`, and with the function's slots and calls.
    pub fn machine<'r>(&self, registers: &'r Registers) -> Machine<'r> {
        let mut machine = Machine::new(&registers.order);
        // Cranelift panics if it is asked about a class that its target lacks.
        for known in CLASSES {
            if machine.allocatable().mask(class(known)) != 0 {
                let size = self.function.spillslot_size(known);
                machine = machine.with_slot_size(class(known), size.try_into().unwrap_or(u32::MAX));
            }
        }
        machine.with_callee_saved(self.callee_saved(machine.allocatable(), registers.order[1]))
    }
}

/// Brings `function` into the cache. In this loop its misses overlap; in core's loader, behind
/// branches that depend on each of them, they would come one at a time.
#[inline]
pub(crate) fn prefetch(function: &impl ra::Function) {
    for inst in (0..function.num_insts()).map(ra::Inst::new) {
        black_box(function.inst_operands(inst).first().copied());
    }
    for block in (0..function.num_blocks()).map(ra::Block::new) {
        let insts = function.block_insns(block);
        if insts.len() > 0 && insts.last().index() < function.num_insts() {
            for (index, &successor) in function.block_succs(block).iter().enumerate() {
                let args = function.branch_blockparams(block, insts.last(), index);
                black_box((successor, args.first().copied()));
            }
        }
        black_box(function.block_params(block).first().copied());
    }
}

/// A count that is too large for core stays so.
fn count(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

impl<F: ra::Function> Function for Source<'_, F> {
    #[inline]
    fn block_count(&self) -> u32 {
        count(self.function.num_blocks())
    }

    #[inline]
    fn inst_count(&self) -> u32 {
        count(self.function.num_insts())
    }

    #[inline]
    fn value_count(&self) -> u32 {
        count(self.function.num_vregs())
    }

    #[inline]
    fn entry(&self) -> Block {
        Block::new(self.function.entry_block().0)
    }

    #[inline]
    fn insts(&self, block: Block) -> Range<u32> {
        let insts = self.function.block_insns(ra::Block(block.number()));
        if insts.len() == 0 { 0..0 } else { insts.first().0..insts.last().0 + 1 }
    }

    #[inline]
    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.function.block_succs(ra::Block(block.number())).iter().map(|block| Block::new(block.0))
    }

    #[inline(always)]
    fn operands(&self, inst: Inst) -> impl Iterator<Item = Operand> {
        let table = self.table;
        self.function
            .inst_operands(ra::Inst(inst.number()))
            .iter()
            .map(move |&each| table.convert(each))
    }

    #[inline(always)]
    fn clobbers(&self, inst: Inst) -> RegSet {
        let clobbers = self.function.inst_clobbers(ra::Inst(inst.number()));
        if clobbers == PRegSet::empty() { RegSet::EMPTY } else { self.convert(clobbers) }
    }

    #[inline]
    fn params(&self, block: Block) -> impl Iterator<Item = Value> {
        self.function.block_params(ra::Block(block.number())).iter().map(|&param| value(param))
    }

    #[inline]
    fn args(&self, block: Block, successor: usize) -> impl Iterator<Item = Value> {
        let block = ra::Block(block.number());
        let branch = self.function.block_insns(block).last();
        self.function.branch_blockparams(block, branch, successor).iter().map(|&arg| value(arg))
    }

    #[inline]
    fn weight(&self, block: Block, depth: u32) -> u32 {
        let is_warm =
            self.has_cold_blocks && !self.function.is_block_cold(ra::Block(block.number()));
        loop_weight(depth) * if is_warm { WARMTH } else { 1 }
    }
}

/// The registers of a [`regalloc2::MachineEnv`], in their order.
#[derive(Clone, Debug, Default)]
pub struct Registers {
    original: [[PRegSet; 3]; 2],
    order: [RegSet; 2],
}

impl Registers {
    /// Takes the preferred registers first, and then the others.
    pub fn new(env: &ra::MachineEnv) -> Self {
        let original = [env.preferred_regs_by_class, env.non_preferred_regs_by_class];
        Self { original, order: original.map(|sets| sets.into_iter().flatten().map(reg).collect()) }
    }

    pub(crate) fn describe(&self, env: &ra::MachineEnv) -> bool {
        self.original == [env.preferred_regs_by_class, env.non_preferred_regs_by_class]
    }
}
