//! Why a function gets no allocation.

use core::fmt;

use super::{Block, Class, Inst, Value};

/// Where in a function something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Position {
    /// In this block: among its parameters, or live where it begins.
    Block(Block),
    /// At this instruction: among its operands, or the arguments of its branch.
    Inst(Inst),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(block) => block.fmt(f),
            Self::Inst(inst) => inst.fmt(f),
        }
    }
}

/// Why a function gets no allocation. [`validate`](super::validate()) says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Error {
    /// The scratch buffer is too small.
    #[error("the scratch buffer is too small: it needs at least {needed} words")]
    ScratchTooSmall {
        /// More than the buffer's length. A later stage may ask for more still, so double it.
        needed: usize,
    },
    /// The function or its frame is past the limits that the [module](super) states.
    #[error("the function or its frame is too large")]
    TooLarge,
    /// A class has more values than [`coloring`](super::coloring()) has room for in its matrix.
    #[error("there are too many values for the matrix of the `coloring` strategy")]
    TooManyValues,
    /// The entry block does not exist, or has parameters.
    #[error("the entry, {0}, does not exist or has parameters")]
    BadEntry(Block),
    /// A block has no instructions, or has ones that do not exist or belong to another.
    #[error("{0} has no instructions of its own")]
    BadBlock(Block),
    /// A successor of this block does not exist.
    #[error("a successor of {0} does not exist")]
    BadSuccessor(Block),
    /// In SSA form, no path leads to this block.
    #[error("{0} is unreachable")]
    Unreachable(Block),
    /// In SSA form, this block goes back to the entry.
    #[error("{0} goes back to the entry")]
    LoopToEntry(Block),
    /// In SSA form, this edge has no place for moves, and needs a block of its own.
    #[error("the edge from {0} to {1} is critical: give it a block of its own")]
    CriticalEdge(Block, Block),
    /// The arguments on this edge differ from the parameters in number or in class.
    #[error("the arguments that {0} passes do not match the parameters of {1}")]
    ArgumentMismatch(Block, Block),
    /// A value's number is out of range, or it has another class elsewhere.
    #[error("{0} at {1} is out of range, or has another class elsewhere")]
    BadValue(Value, Position),
    /// A value may be read before it is defined.
    #[error("{0} is needed at {1}, but may be undefined there")]
    Undefined(Value, Position),
    /// A value is defined again where that is not allowed.
    #[error("{0} is defined again at {1}")]
    Redefined(Value, Position),
    /// The constraint of the operand with this index makes no sense.
    #[error("operand {1} of {0} has an invalid constraint")]
    BadConstraint(Inst, u16),
    /// A copy that would vanish lacks the one def and one use of one class, or has constraints.
    #[error(
        "{0} is a copy, so it needs just one def and one use, of the same class, and no constraints or clobbers"
    )]
    BadCopy(Inst),
    /// A value of this class must move within memory, and the machine has no register for that.
    #[error("the machine has no {0} registers to move a value through")]
    NoRegisters(Class),
    /// No registers were found that meet all of an instruction's constraints.
    #[error("no registers were found that meet the constraints of {0}")]
    Unsatisfied(Inst),
}

impl Error {
    /// Where the fault is, unless it concerns the whole function.
    pub const fn position(self) -> Option<Position> {
        match self {
            Self::ScratchTooSmall { .. }
            | Self::TooLarge
            | Self::TooManyValues
            | Self::NoRegisters(_) => None,
            Self::BadEntry(block)
            | Self::BadBlock(block)
            | Self::BadSuccessor(block)
            | Self::Unreachable(block)
            | Self::LoopToEntry(block)
            | Self::CriticalEdge(block, _)
            | Self::ArgumentMismatch(block, _) => Some(Position::Block(block)),
            Self::BadValue(_, position)
            | Self::Undefined(_, position)
            | Self::Redefined(_, position) => Some(position),
            Self::BadConstraint(inst, _) | Self::BadCopy(inst) | Self::Unsatisfied(inst) => {
                Some(Position::Inst(inst))
            }
        }
    }
}
