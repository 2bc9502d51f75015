//! The instructions.

use crate::{Register, Registers};

/// An operation on two words. None traps, and shifts count modulo 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Alu {
    Add,
    Sub,
    And,
    Or,
    Xor,
    Nor,
    Less,
    LessUnsigned,
    ShiftLeft,
    ShiftRightUnsigned,
    ShiftRight,
    Mul,
}

impl Alu {
    /// Each, with its mnemonic on two registers, and the one with an immediate if there is one.
    pub const ALL: [(Self, &str, Option<&str>); 12] = [
        (Self::Add, "addu", Some("addiu")),
        (Self::Sub, "subu", None),
        (Self::And, "and", Some("andi")),
        (Self::Or, "or", Some("ori")),
        (Self::Xor, "xor", Some("xori")),
        (Self::Nor, "nor", None),
        (Self::Less, "slt", Some("slti")),
        (Self::LessUnsigned, "sltu", Some("sltiu")),
        (Self::ShiftLeft, "sllv", Some("sll")),
        (Self::ShiftRightUnsigned, "srlv", Some("srl")),
        (Self::ShiftRight, "srav", Some("sra")),
        (Self::Mul, "mul", None),
    ];

    /// Its result.
    #[inline(always)]
    pub fn apply(self, a: i32, b: i32) -> i32 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Nor => !(a | b),
            Self::Less => (a < b).into(),
            Self::LessUnsigned => (a.cast_unsigned() < b.cast_unsigned()).into(),
            Self::ShiftLeft => a.wrapping_shl(b.cast_unsigned()),
            Self::ShiftRightUnsigned => {
                a.cast_unsigned().wrapping_shr(b.cast_unsigned()).cast_signed()
            }
            Self::ShiftRight => a.wrapping_shr(b.cast_unsigned()),
            Self::Mul => a.wrapping_mul(b),
        }
    }

    /// Whether the order of its operands does not matter.
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::And | Self::Or | Self::Xor | Self::Nor | Self::Mul)
    }

    /// Whether its second operand is a count of bits.
    #[inline]
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRightUnsigned | Self::ShiftRight)
    }

    /// Whether one machine instruction does it with this second operand.
    pub fn takes(self, immediate: i32) -> bool {
        match self {
            Self::Add | Self::Less | Self::LessUnsigned => i16::try_from(immediate).is_ok(),
            Self::And | Self::Or | Self::Xor => u16::try_from(immediate).is_ok(),
            Self::ShiftLeft | Self::ShiftRightUnsigned | Self::ShiftRight => {
                (0..32).contains(&immediate)
            }
            Self::Sub | Self::Nor | Self::Mul => false,
        }
    }
}

/// When a branch is taken. All but the first two compare with zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    AtLeast,
    Greater,
    AtMost,
}

impl Condition {
    /// Each with its mnemonic, beside its opposite.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Equal, "beq"),
        (Self::NotEqual, "bne"),
        (Self::Less, "bltz"),
        (Self::AtLeast, "bgez"),
        (Self::Greater, "bgtz"),
        (Self::AtMost, "blez"),
    ];

    /// The one that holds exactly when this does not.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1].0
    }

    /// Whether it holds.
    pub fn holds(self, a: i32, b: i32) -> bool {
        [a == b, a != b, a < b, a >= b, a > b, a <= b][self as usize]
    }

    pub(crate) fn takes_two(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

/// An index into the labels of a [`Program`](crate::Program).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// An instruction. Its operands are in the order of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// An operation on two registers. `move` is an addition of `$zero`.
    Compute(Alu, Register, Register, Register),
    /// An operation on a register and a number. `li` is an addition to `$zero`.
    Immediate(Alu, Register, Register, i32),
    /// `lw`
    Load(Register, i16, Register),
    /// `sw`
    Store(Register, i16, Register),
    /// `la`
    Address(Register, Label),
    /// A conditional branch.
    Branch(Condition, Register, Register, Label),
    /// `j`
    Jump(Label),
    /// `jal`
    Call(Label),
    /// `jr`
    JumpTo(Register),
    /// `jalr`
    CallTo(Register),
    /// Asks for the [service](crate::service) in `$v0`.
    Syscall,
}

impl Instruction {
    /// `move`
    pub fn copy(to: Register, from: Register) -> Self {
        Self::Compute(Alu::Add, to, from, Register::ZERO)
    }

    /// `li`
    pub fn constant(to: Register, number: i32) -> Self {
        Self::Immediate(Alu::Add, to, Register::ZERO, number)
    }

    /// The number of machine instructions that it is assembled to.
    pub fn length(self) -> u32 {
        match self {
            Self::Immediate(alu, _, _, number) if alu.takes(number) => 1,
            Self::Immediate(Alu::Add, _, Register::ZERO, number) => {
                if number >> 16 == 0 || number << 16 == 0 { 1 } else { 2 }
            }
            Self::Immediate(_, to, _, number) => 1 + Self::constant(to, number).length(),
            Self::Address(..) => 2,
            _ => 1,
        }
    }

    /// The register that it names as its result.
    pub fn target(self) -> Option<Register> {
        match self {
            Self::Compute(_, to, ..)
            | Self::Immediate(_, to, ..)
            | Self::Load(to, ..)
            | Self::Address(to, _) => Some(to),
            _ => None,
        }
    }

    /// The registers that it reads.
    pub fn sources(self) -> Registers {
        match self {
            Self::Compute(_, _, a, b) | Self::Store(a, _, b) | Self::Branch(_, a, b, _) => {
                [a, b].into_iter().collect()
            }
            Self::Immediate(_, _, a, _)
            | Self::Load(_, _, a)
            | Self::JumpTo(a)
            | Self::CallTo(a) => a.into(),
            Self::Syscall => [Register::V0, Register::A0].into_iter().collect(),
            Self::Address(..) | Self::Jump(_) | Self::Call(_) => Registers::default(),
        }
    }

    /// The registers that are needed before it, if `live` are needed after it. That leaves out what
    /// a call or a jump needs at its target.
    pub fn live_before(self, live: Registers) -> Registers {
        (live - self.target().into_iter().collect()) | self.sources()
    }

    /// The label that it names.
    pub fn label(self) -> Option<Label> {
        match self {
            Self::Address(_, label)
            | Self::Branch(.., label)
            | Self::Jump(label)
            | Self::Call(label) => Some(label),
            _ => None,
        }
    }
}
