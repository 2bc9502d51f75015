//! An IR in SSA form as a small compiler might keep it, in flat tables.

use core::ops::Range;

use regtint::function::{Block, Class, Function, Inst, Machine, Operand, Reg, RegSet, Value};

const CALLER_SAVED: RegSet = RegSet::range(Class::Int, 0..4);
const CALLEE_SAVED: RegSet = RegSet::range(Class::Int, 4..7);

struct BlockRow<'a> {
    insts: Range<u32>,
    params: &'a [Value],
    edges: &'a [(Block, &'a [Value])],
}

/// A function.
pub struct Tables<'a> {
    blocks: &'a [BlockRow<'a>],
    /// The operands of each instruction, and whether it is a call.
    insts: &'a [(&'a [Operand], bool)],
    values: u32,
}

const fn v(number: u32) -> Value {
    Value::int(number)
}

const fn read(number: u32) -> Operand {
    Operand::read(v(number))
}

const fn write(number: u32) -> Operand {
    Operand::write(v(number))
}

impl Tables<'static> {
    /// Seven registers, of which calls preserve three.
    pub const MACHINE: Machine<'static> =
        Machine::new(&[CALLER_SAVED, CALLEE_SAVED]).with_callee_saved(CALLEE_SAVED);

    /// A function with nothing in it.
    pub const EMPTY: Self = Self { blocks: &[], insts: &[], values: 0 };

    /// A loop that reaches the deepest calls: it spills, rotates its parameters, and has a call.
    pub const LOOP: Self = {
        const R0: Reg = Reg::int(0);
        const R1: Reg = Reg::int(1);
        const HEAD: Block = Block::new(1);
        const BLOCKS: &[BlockRow<'_>] = &[
            BlockRow {
                insts: 0..2,
                params: &[],
                edges: &[(HEAD, &[v(0), v(1), v(0), v(1), v(0), v(1)])],
            },
            BlockRow {
                insts: 2..3,
                params: &[v(2), v(3), v(4), v(5), v(6), v(7)],
                edges: &[(Block::new(2), &[]), (Block::new(3), &[])],
            },
            BlockRow {
                insts: 3..6,
                params: &[],
                edges: &[(HEAD, &[v(3), v(4), v(5), v(6), v(9), v(2)])],
            },
            BlockRow { insts: 6..7, params: &[], edges: &[] },
        ];
        const INSTS: &[(&[Operand], bool)] = &[
            (&[write(0).fixed(R0), write(1).fixed(R1)], false),
            (&[], false),
            (&[read(2), read(1)], false),
            (&[write(8).fixed(R0), read(7).fixed(R1), read(2).fixed(R0), read(3)], true),
            (&[write(9), read(8), read(0)], false),
            (&[], false),
            (&[read(4).fixed(R0)], false),
        ];
        Self { blocks: BLOCKS, insts: INSTS, values: 10 }
    };
}

impl Function for Tables<'_> {
    fn block_count(&self) -> u32 {
        self.blocks.len() as u32
    }

    fn inst_count(&self) -> u32 {
        self.insts.len() as u32
    }

    fn value_count(&self) -> u32 {
        self.values
    }

    fn insts(&self, block: Block) -> Range<u32> {
        self.blocks[block.index()].insts.clone()
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.blocks[block.index()].edges.iter().map(|&(to, _)| to)
    }

    fn operands(&self, inst: Inst) -> impl Iterator<Item = Operand> {
        self.insts[inst.index()].0.iter().copied()
    }

    fn clobbers(&self, inst: Inst) -> RegSet {
        if self.insts[inst.index()].1 { RegSet::range(Class::Int, 1..4) } else { RegSet::EMPTY }
    }

    fn params(&self, block: Block) -> impl Iterator<Item = Value> {
        self.blocks[block.index()].params.iter().copied()
    }

    fn args(&self, block: Block, successor: usize) -> impl Iterator<Item = Value> {
        self.blocks[block.index()].edges[successor].1.iter().copied()
    }
}
