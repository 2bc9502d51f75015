//! Three-address code over mutable variables, and how the allocator sees it.

use core::ops::Range;

use heapless::Vec;
use regtint::function::{Block, Form, Function, Home, Inst, Operand, Reg, RegSet, Value};

use crate::bytecode::{Binary, Relation};
use crate::{ARGUMENTS, CALLER_SAVED};

const MAX_INSTS: usize = 256;
const MAX_CONSTANTS: usize = 48;
pub(crate) const MAX_BLOCKS: usize = 64;

/// The arguments that the AAPCS passes in registers.
pub(crate) const IN_REGISTERS: usize = 4;

/// A local, a place on the operand stack, or a constant, numbered in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variable(pub(crate) u8);

impl Variable {
    fn value(self) -> Value {
        Value::int(self.0.into())
    }
}

/// The second operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Right {
    Variable(Variable),
    Small(u8),
}

/// An instruction. A result comes first. Branches name blocks, and otherwise go on to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    /// Defines the arguments that arrive in registers.
    Arguments,
    /// Defines a constant.
    Constant(Variable),
    Small(Variable, u8),
    Copy(Variable, Variable),
    Binary(Variable, Binary, Variable, Right),
    /// Sets the flags, for the instruction that follows.
    Compare(Variable, Right),
    Test(Variable, Relation),
    /// The result, the array and the index.
    Load(Variable, Variable, Variable),
    /// The value, the array and the index.
    Store(Variable, Variable, Variable),
    /// Puts an argument on the stack, at this word.
    Pass(Variable, u8),
    Call(Variable, [Variable; IN_REGISTERS]),
    Jump(u8),
    Branch(Relation, u8),
    Return(Variable),
}

/// A translated program. Block 0 defines the arguments and constants, and leads to block 1.
#[derive(Debug, Default)]
pub struct Ir {
    pub(crate) insts: Vec<Instruction, MAX_INSTS>,
    pub(crate) blocks: Vec<Range<u16>, MAX_BLOCKS>,
    pub(crate) constants: Vec<i32, MAX_CONSTANTS>,
    pub(crate) first_constant: u8,
}

impl Ir {
    /// Room for a program.
    pub const fn new() -> Self {
        Self { insts: Vec::new(), blocks: Vec::new(), constants: Vec::new(), first_constant: 0 }
    }

    /// The number that a recomputable `value` is.
    pub(crate) fn constant(&self, value: Value) -> i32 {
        self.constants[value.index() - usize::from(self.first_constant)]
    }
}

impl Function for Ir {
    fn form(&self) -> Form {
        Form::Mutable
    }

    fn block_count(&self) -> u32 {
        self.blocks.len() as u32
    }

    fn inst_count(&self) -> u32 {
        self.insts.len() as u32
    }

    fn value_count(&self) -> u32 {
        u32::from(self.first_constant) + self.constants.len() as u32
    }

    fn insts(&self, block: Block) -> Range<u32> {
        let insts = &self.blocks[block.index()];
        insts.start.into()..insts.end.into()
    }

    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        let (targets, count) = match self.insts[self.insts(block).end as usize - 1] {
            Instruction::Jump(target) => ([target.into(), 0], 1),
            Instruction::Branch(_, target) => ([block.number() + 1, target.into()], 2),
            _ => ([0, 0], 0),
        };
        (0..count).map(move |index| Block::new(targets[index]))
    }

    fn operands(&self, inst: Inst) -> impl Iterator<Item = Operand> {
        use Instruction::*;
        let read = |variable: Variable| Operand::read(variable.value());
        let write = |variable: Variable| Operand::write(variable.value());
        let r = Reg::int;
        let operands: &[Operand] = match self.insts[inst.index()] {
            Arguments => &[0, 1, 2, 3].map(|n| write(Variable(n)).fixed(r(n))),
            Constant(to) | Small(to, _) | Test(to, _) => &[write(to)],
            Copy(to, a) | Binary(to, _, a, Right::Small(_)) => &[write(to), read(a)],
            Binary(to, _, a, Right::Variable(b)) | Load(to, a, b) => &[write(to), read(a), read(b)],
            Compare(a, Right::Small(_)) | Pass(a, _) => &[read(a)],
            Compare(a, Right::Variable(b)) => &[read(a), read(b)],
            Store(a, b, c) => &[read(a), read(b), read(c)],
            Call(to, args) => {
                let [a, b, c, d] = [0, 1, 2, 3].map(|n| read(args[usize::from(n)]).fixed(r(n)));
                &[write(to).fixed(r(0)), a, b, c, d]
            }
            Jump(_) | Branch(..) => &[],
            Return(a) => &[read(a).fixed(r(0))],
        };
        operands.iter().copied().collect::<Vec<_, { 1 + IN_REGISTERS }>>().into_iter()
    }

    fn clobbers(&self, inst: Inst) -> RegSet {
        const ALL_BUT_THE_RESULT: RegSet = CALLER_SAVED.minus(RegSet::EMPTY.with(Reg::int(0)));
        match self.insts[inst.index()] {
            Instruction::Call(..) => ALL_BUT_THE_RESULT,
            _ => RegSet::EMPTY,
        }
    }

    fn is_copy(&self, inst: Inst) -> bool {
        matches!(self.insts[inst.index()], Instruction::Copy(..))
    }

    fn is_recomputable(&self, value: Value) -> bool {
        value.number() >= self.first_constant.into()
    }

    fn homes(&self) -> impl Iterator<Item = (Value, Home)> {
        (IN_REGISTERS as u32..ARGUMENTS as u32)
            .zip(0..)
            .map(|(n, word)| (Value::int(n), Home::new(word)))
    }
}
