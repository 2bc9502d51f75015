//! A stack bytecode for 32-bit integers.
//!
//! The first byte is the number of locals. The first six hold the arguments, and the others begin
//! as zero. Instructions follow, each an opcode and any operand, least byte first. The operand stack
//! is empty wherever control flow splits or meets.

use crate::{ARGUMENTS, Error};

/// The most bytes in a program.
pub const MAX_LEN: usize = 1024;
/// The most locals.
pub const MAX_LOCALS: usize = 64;
/// The most values on the operand stack.
pub const MAX_DEPTH: usize = 16;

/// Arithmetic wraps around, and shifts count modulo 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRightUnsigned,
    ShiftRight,
}

impl Binary {
    /// Each, in the order of the opcodes.
    pub const ALL: [Self; 9] = {
        use Binary::*;
        [Add, Sub, Mul, And, Or, Xor, ShiftLeft, ShiftRightUnsigned, ShiftRight]
    };
}

/// A comparison. Each stands beside its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtLeast,
    Greater,
    AtMost,
    LessUnsigned,
    AtLeastUnsigned,
}

impl Relation {
    /// Each, in the order of the opcodes.
    pub const ALL: [Self; 8] = {
        use Relation::*;
        [Equal, NotEqual, Less, AtLeast, Greater, AtMost, LessUnsigned, AtLeastUnsigned]
    };

    /// The one that holds exactly when this does not.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

/// An instruction. Operands are pushed from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Pushes a number.
    Const(i32),
    /// Pushes a local.
    Get(u8),
    /// Pops into a local.
    Set(u8),
    /// Goes to an offset in the program.
    Jump(u16),
    /// Pops a value, and goes to the offset unless that is zero.
    JumpIf(u16),
    /// Replaces an index with that element of the array.
    Load,
    /// Pops an index and a value, and puts that in the array.
    Store,
    /// Replaces six values with what the host's function makes of them.
    Call,
    /// Pops the result.
    Return,
    /// Replaces two values with one.
    Binary(Binary),
    /// Replaces two values with 1 if they are so related, and else with 0.
    Compare(Relation),
}

impl Op {
    /// The instruction that `bytes` begin with, and its length.
    #[inline]
    pub fn decode(bytes: &[u8]) -> Option<(Self, usize)> {
        Some(match *bytes {
            [0, a, b, c, d, ..] => (Self::Const(i32::from_le_bytes([a, b, c, d])), 5),
            [1, local, ..] => (Self::Get(local), 2),
            [2, local, ..] => (Self::Set(local), 2),
            [3, a, b, ..] => (Self::Jump(u16::from_le_bytes([a, b])), 3),
            [4, a, b, ..] => (Self::JumpIf(u16::from_le_bytes([a, b])), 3),
            [5, ..] => (Self::Load, 1),
            [6, ..] => (Self::Store, 1),
            [7, ..] => (Self::Call, 1),
            [8, ..] => (Self::Return, 1),
            [code @ 16..32, ..] => (Self::Binary(*Binary::ALL.get(usize::from(code - 16))?), 1),
            [code @ 32..48, ..] => (Self::Compare(*Relation::ALL.get(usize::from(code - 32))?), 1),
            _ => return None,
        })
    }

    /// Its bytes.
    pub fn encode(self) -> impl Iterator<Item = u8> {
        let (opcode, operand, len) = match self {
            Self::Const(number) => (0, number, 4),
            Self::Get(local) => (1, local.into(), 1),
            Self::Set(local) => (2, local.into(), 1),
            Self::Jump(target) => (3, target.into(), 2),
            Self::JumpIf(target) => (4, target.into(), 2),
            Self::Load => (5, 0, 0),
            Self::Store => (6, 0, 0),
            Self::Call => (7, 0, 0),
            Self::Return => (8, 0, 0),
            Self::Binary(binary) => (16 + binary as u8, 0, 0),
            Self::Compare(relation) => (32 + relation as u8, 0, 0),
        };
        [opcode].into_iter().chain(operand.to_le_bytes().into_iter().take(len))
    }

    /// How many values it pops, and pushes.
    fn effect(self) -> (usize, usize) {
        match self {
            Self::Const(_) | Self::Get(_) => (0, 1),
            Self::Set(_) | Self::JumpIf(_) | Self::Return => (1, 0),
            Self::Jump(_) => (0, 0),
            Self::Load => (1, 1),
            Self::Store => (2, 0),
            Self::Call => (ARGUMENTS, 1),
            Self::Binary(_) | Self::Compare(_) => (2, 1),
        }
    }

    /// Where it may jump.
    pub(crate) fn target(self) -> Option<usize> {
        if let Self::Jump(to) | Self::JumpIf(to) = self { Some(to.into()) } else { None }
    }

    /// Whether it ends its block.
    pub(crate) fn is_branch(self) -> bool {
        matches!(self, Self::Jump(_) | Self::JumpIf(_) | Self::Return)
    }
}

/// Bytecode that has been validated.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a>(&'a [u8]);

impl<'a> Program<'a> {
    /// The offset of the first instruction.
    pub const START: usize = 1;

    /// Validates `bytes`.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let program = Self(bytes);
        if bytes.len() > MAX_LEN || program.locals() > MAX_LOCALS {
            return Err(Error::TooLarge);
        } else if program.locals() < ARGUMENTS {
            return Err(Error::Malformed(0, "there are fewer locals than arguments"));
        }
        // The offsets of the instructions that find the stack empty.
        let mut landings = [0_u8; MAX_LEN / 8];
        let (mut depth, mut end, mut falls_through) = (0, Self::START, true);
        for (at, op) in program.ops() {
            landings[at / 8] |= u8::from(depth == 0) << (at % 8);
            depth = program.depth_after(op, depth).map_err(|why| Error::Malformed(at, why))?;
            (end, falls_through) =
                (at + op.encode().count(), !matches!(op, Op::Jump(_) | Op::Return));
        }
        let is_landing = |to: usize| to < end && landings[to / 8] >> (to % 8) & 1 != 0;
        let stray = program.ops().find(|(_, op)| op.target().is_some_and(|to| !is_landing(to)));
        match stray {
            _ if end < bytes.len() => Err(Error::Malformed(end, "this is no instruction")),
            _ if falls_through => Err(Error::Malformed(end, "it runs past its end")),
            Some((at, _)) => {
                Err(Error::Malformed(at, "the target is no instruction with an empty stack"))
            }
            None => Ok(program),
        }
    }

    fn depth_after(self, op: Op, depth: usize) -> Result<usize, &'static str> {
        let (pops, pushes) = op.effect();
        match (op, depth.checked_sub(pops).ok_or("the stack has too few values")? + pushes) {
            (Op::Get(local) | Op::Set(local), _) if usize::from(local) >= self.locals() => {
                Err("there is no such local")
            }
            (_, 1..) if op.is_branch() => Err("values are left on the stack"),
            (_, depth) if depth > MAX_DEPTH => Err("the stack has too many values"),
            (_, depth) => Ok(depth),
        }
    }

    /// The number of its locals, arguments included.
    pub fn locals(self) -> usize {
        self.0.first().map_or(0, |&count| count.into())
    }

    /// The instruction at `offset`, and the offset of the next.
    #[inline]
    pub fn at(self, offset: usize) -> Option<(Op, usize)> {
        Op::decode(self.0.get(offset..)?).map(|(op, len)| (op, offset + len))
    }

    /// Its instructions with their offsets.
    pub fn ops(self) -> impl Iterator<Item = (usize, Op)> {
        let mut offset = Self::START;
        core::iter::from_fn(move || {
            let (op, next) = self.at(offset)?;
            Some((core::mem::replace(&mut offset, next), op))
        })
    }
}
